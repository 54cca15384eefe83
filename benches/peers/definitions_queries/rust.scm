(function_item name: (_) @name) @definition
(function_signature_item name: (_) @name) @definition
(struct_item name: (_) @name) @definition
(union_item name: (_) @name) @definition
(enum_item name: (_) @name) @definition
(trait_item name: (_) @name) @definition
(type_item name: (_) @name) @definition
(associated_type name: (_) @name) @definition
(impl_item type: (_) @name) @definition
(mod_item name: (_) @name body: (_)) @definition
(macro_definition name: (_) @name) @definition
(const_item name: (_) @name) @variable
(static_item name: (_) @name) @variable
(mod_item name: (_) @name) @allowed
(macro_invocation macro: (_) @name) @allowed

[(mod_item) (foreign_mod_item) (declaration_list)] @scope
[(use_declaration) (extern_crate_declaration) (attribute_item) (inner_attribute_item)] @aside
(mod_item !body) @aside
