(class_specifier name: (_) @name body: (_)) @definition
(namespace_definition name: (_) @name) @definition
(alias_declaration name: (_) @name) @definition
(concept_definition name: (_) @name) @variable
(namespace_alias_definition name: (_) @name) @allowed
(template_instantiation declarator: (_) @name) @allowed
(function_definition declarator: (_) @name !body) @allowed
(field_declaration declarator: [
  (function_declarator declarator: [(field_identifier) (operator_name)])
  (pointer_declarator (function_declarator declarator: [(field_identifier) (operator_name)]))
  (reference_declarator (function_declarator))] @name) @other
(field_declaration_list (declaration declarator: (function_declarator) @name) @other)

[(namespace_definition) (template_declaration)] @scope
[(using_declaration) (attribute_declaration)] @aside
