(function_declaration name: (_) @name) @definition
(assignment_statement (variable_list . [(identifier) (dot_index_expression)] @name)
  (expression_list . (function_definition))) @definition
(field name: (identifier) @name value: (function_definition)) @definition
(assignment_statement (variable_list [(identifier) (dot_index_expression)] @name)) @variable
(variable_declaration (variable_list (identifier) @name)) @variable
(field name: (_) @name) @allowed
(function_call arguments: (_ . (string) @title)) @allowed
(chunk (return_statement "return" @name) @allowed)

(variable_declaration) @scope
((variable_declaration (_ (expression_list) @value)) @aside (#match? @value "^require\\b"))
((chunk (return_statement) @aside) (#match? @aside "^return \\w+$"))
(hash_bang_line) @aside
