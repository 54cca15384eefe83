(class_declaration name: (_) @name) @definition
(protocol_declaration name: (_) @name) @definition
(function_declaration "func" @name) @definition
(protocol_function_declaration "func" @name) @definition
(typealias_declaration "typealias" . (_) @name) @definition
(init_declaration "init" @name) @definition
(deinit_declaration "deinit" @name) @definition
(subscript_declaration "subscript" @name) @definition
(property_declaration name: (pattern) @name [(computed_property) (willset_didset_block)]) @other
(property_declaration name: (pattern) @name) @variable
(protocol_property_declaration name: (pattern bound_identifier: (_) @name)) @allowed
(associatedtype_declaration name: (type_identifier) @name) @allowed
(macro_invocation (simple_identifier) @name) @allowed

(import_declaration) @aside
