(class_declaration name: (_) @name) @definition
(struct_declaration name: (_) @name) @definition
(interface_declaration name: (_) @name) @definition
(enum_declaration name: (_) @name) @definition
(record_declaration name: (_) @name) @definition
(delegate_declaration name: (_) @name) @definition
(namespace_declaration name: (_) @name) @definition
(method_declaration name: (_) @name) @definition
(constructor_declaration name: (_) @name) @definition
(destructor_declaration name: (_) @name) @definition
(local_function_statement name: (_) @name) @definition
(operator_declaration "operator" @name) @definition
(conversion_operator_declaration "operator" @name) @definition
(property_declaration name: (_) @name value: (arrow_expression_clause)) @other
(property_declaration name: (_) @name accessors: (_ (accessor_declaration body: (_)))) @other
(property_declaration name: (_) @name) @allowed
(indexer_declaration "this" @name) @allowed
(event_declaration name: (_) @name) @allowed
(variable_declarator name: (_) @name) @variable

[(namespace_declaration) (declaration_list) (global_statement) (local_declaration_statement)
 (variable_declaration) (preproc_if) (preproc_else)] @scope
[(using_directive) (attribute_list)] @aside
(file_scoped_namespace_declaration "namespace" @aside name: (_) @aside) @scope
