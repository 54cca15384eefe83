(abstract_class_declaration name: (_) @name) @definition
(interface_declaration name: (_) @name) @definition
(type_alias_declaration name: (_) @name) @definition
(enum_declaration name: (_) @name) @definition
(internal_module name: (_) @name) @definition
(module name: (_) @name) @definition
(function_signature name: (_) @name) @definition
(method_signature name: [(property_identifier) (string)] @name) @definition
(abstract_method_signature name: (_) @name) @definition
(public_field_definition name: (_) @name value: [(arrow_function) (function_expression) (class)]) @definition
(public_field_definition name: (_) @name) @allowed
(property_signature name: (_) @name) @allowed
(ambient_declaration "global" @name) @allowed

(ambient_declaration (statement_block)? @scope) @scope
(internal_module body: (_) @scope) @scope
(module body: (_) @scope) @scope
