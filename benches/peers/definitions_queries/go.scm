(function_declaration name: (_) @name) @definition
(method_declaration name: (_) @name) @definition
(type_spec name: (_) @name) @definition
(type_alias name: (_) @name) @definition
(call_expression
  function: (selector_expression field: (_) @called)
  arguments: (_ . [(interpreted_string_literal) (raw_string_literal)] @name (func_literal))
  (#eq? @called "Run")) @definition
(const_spec (identifier) @name) @variable
(var_spec (identifier) @name) @variable
(method_elem name: (_) @name) @allowed

[(type_declaration) (const_declaration) (var_declaration) (var_spec_list)] @scope
[(package_clause) (import_declaration)] @aside
