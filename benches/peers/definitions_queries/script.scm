; What JavaScript and TypeScript share.
(function_declaration name: (_) @name) @definition
(generator_function_declaration name: (_) @name) @definition
(class_declaration name: (_) @name) @definition
(method_definition name: [(property_identifier) (private_property_identifier) (string)] @name) @definition
(method_definition name: (_) @name) @allowed
(function_expression name: (_) @name) @allowed
(generator_function name: (_) @name) @allowed
(class name: (_) @name) @allowed
(variable_declarator name: (identifier) @name
  value: [(arrow_function) (function_expression) (generator_function) (class)]) @definition
(pair key: [(property_identifier) (string)] @name
  value: [(arrow_function) (function_expression) (generator_function) (class)]) @definition
((assignment_expression left: [(identifier) (member_expression)] @name
  right: [(arrow_function) (function_expression) (generator_function) (class)]) @definition
  (#not-eq? @name "module.exports"))
(call_expression function: (_) @called
  arguments: (arguments . [(string) (template_string)] @name [(arrow_function) (function_expression)])
  (#match? @called "^(\\w+\\.)?(it|test|describe|suite|context)\\b")) @definition

(variable_declarator name: (_) @name) @variable
(pair key: (_) @name) @allowed
(assignment_expression left: (_) @name) @allowed
((assignment_expression left: (member_expression object: (_) @object) @name) @variable
  (#any-of? @object "exports" "module.exports"))
(assignment_expression left: (_) @left
  right: (object (pair key: (_) @name value: (_) @value) @other)
  (#eq? @left "module.exports") (#not-match? @value "^[\\w.]+$"))
(export_statement (export_clause (export_specifier alias: (_) @name) @variable) !source)
((export_statement "default" @name value: (_) @value) @variable
  (#not-match? @value "^[\\w.]+$"))
(export_statement "default" @name) @allowed

; A callback of a call that has a string, such as a route.
(program (expression_statement (call_expression
  arguments: (arguments . [(string) (template_string)] @title
    [(arrow_function) (function_expression)])) @other))
(call_expression arguments: (arguments [(string) (template_string) (regex)] @title)) @allowed

[(export_statement) (export_clause) (lexical_declaration) (variable_declaration)
 (expression_statement) (assignment_expression)] @scope

[(import_statement) (hash_bang_line) (decorator)] @aside
(export_statement source: (_)) @aside
(export_statement (export_clause)) @aside
(export_statement value: (identifier)) @aside
(program (expression_statement (string)) @aside)
((expression_statement) @aside
  (#match? @aside "^(require\\([^()]*\\)|module\\.exports = (\\w+|\\{[\\w\\s,]*\\}));?$"))
((_ (variable_declarator value: (_) @value)) @aside
  (#match? @value "^require\\([^()]*\\)[\\w.]*$"))
