(field_definition property: (_) @name value: [(arrow_function) (function_expression) (class)]) @definition
(field_definition property: (_) @name) @allowed
