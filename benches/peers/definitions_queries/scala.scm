(class_definition name: (_) @name) @definition
(object_definition name: (_) @name) @definition
(trait_definition name: (_) @name) @definition
(enum_definition name: (_) @name) @definition
(package_object name: (_) @name) @definition
(type_definition name: (_) @name) @definition
(function_definition name: (_) @name) @definition
(function_declaration name: (_) @name) @definition
(val_definition pattern: (_) @name) @variable
(var_definition pattern: (_) @name) @variable
(given_definition name: (_) @name) @variable
(given_definition return_type: [(generic_type) (type_identifier)] @name) @allowed
(val_declaration name: (_) @name) @allowed
(package_clause name: (_) @name body: (_)) @allowed
(call_expression function: (call_expression arguments: (_ . (string) @title))) @allowed
(infix_expression left: (string) @title) @allowed

[(package_clause) (package_object) (template_body) (extension_definition)] @scope
[(import_declaration) (annotation)] @aside
(package_clause !body) @aside
