(function_definition name: (_) @name) @definition
(method_declaration name: (_) @name) @definition
(class_declaration name: (_) @name) @definition
(interface_declaration name: (_) @name) @definition
(trait_declaration name: (_) @name) @definition
(enum_declaration name: (_) @name) @definition
(namespace_definition name: (_) @name body: (_)) @definition
(const_element . (name) @name) @variable
(assignment_expression left: (variable_name) @name) @variable
(function_call_expression function: (_) @called
  arguments: (_ . (argument [(string) (encapsed_string)] @name))
  (#eq? @called "define")) @variable
(program (return_statement "return" @name) @allowed)
(array_element_initializer . (_) @name "=>") @allowed
(property_element name: (_) @name) @allowed

[(const_declaration) (expression_statement)] @scope
(namespace_definition body: (_) @scope) @scope
(namespace_definition !body) @aside
(expression_statement [(require_expression) (require_once_expression) (include_expression)
  (include_once_expression)]) @aside
[(php_tag) (text) (text_interpolation) (declare_statement) (namespace_use_declaration)
 (attribute_list)] @aside
