(class_definition name: (_) @name) @definition
(mixin_declaration (identifier) @name) @definition
(enum_declaration name: (_) @name) @definition
(extension_declaration name: (_) @name) @definition
(extension_declaration (type_identifier) @name) @allowed
(extension_type_declaration name: (_) @name) @definition
(type_alias (type_identifier) @name . (type_parameters)? . ["=" (formal_parameter_list)]) @definition
(function_signature name: (_) @name) @definition
(getter_signature name: (_) @name) @definition
(setter_signature name: (_) @name) @definition
(operator_signature "operator" @name) @definition
(constructor_signature (identifier) @name . (formal_parameter_list)) @definition
(constant_constructor_signature (identifier) @name . (formal_parameter_list)) @definition
(factory_constructor_signature (identifier) @name . (formal_parameter_list)) @definition
(redirecting_factory_constructor_signature (identifier) @name . (formal_parameter_list)) @definition
(static_final_declaration . (identifier) @name) @variable
(initialized_identifier . (identifier) @name) @variable
(expression_statement
  (selector (argument_part (arguments . (argument (string_literal) @title))))) @allowed

[(static_final_declaration_list) (initialized_identifier_list)] @scope
[(library_name) (import_or_export) (part_directive) (part_of_directive) (annotation)] @aside
