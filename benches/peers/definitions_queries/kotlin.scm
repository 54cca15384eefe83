(class_declaration name: (_) @name) @definition
(object_declaration name: (_) @name) @definition
(companion_object name: (_) @name) @definition
(function_declaration name: (_) @name) @definition
(type_alias type: (_) @name) @definition
(secondary_constructor "constructor" @name) @definition
(property_declaration (variable_declaration . (identifier) @name) [(getter (function_body)) (setter (function_body))]) @other
(property_declaration (variable_declaration . (identifier) @name)) @variable
(call_expression . (identifier) @name (annotated_lambda)) @allowed
(anonymous_initializer "init" @name) @allowed
(companion_object "companion" @name) @allowed

[(package_header) (import) (file_annotation) (annotation) (shebang)] @aside
