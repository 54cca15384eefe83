(function_definition declarator: (_) @name body: (_)) @definition
(struct_specifier name: (_) @name body: (_)) @definition
(union_specifier name: (_) @name body: (_)) @definition
(enum_specifier name: (_) @name body: (_)) @definition
(type_definition declarator: (_) @name) @definition
(declaration declarator: (_) @name) @variable
(field_declaration declarator: (_) @name) @allowed
(enumerator name: (_) @name) @allowed
(preproc_def name: (_) @name) @other
(preproc_function_def name: (_) @name) @other

; A body after a macro call has the name of the macro or of an argument.
(function_definition
  declarator: [
    (function_declarator parameters: (_ (_) @name))
    (parenthesized_declarator (_) @name)]) @allowed
((expression_statement (call_expression arguments: (_ (_) @name))) @allowed . (compound_statement) @end)

[(linkage_specification) (declaration_list) (declaration) (type_definition) (ERROR)] @scope

(preproc_include) @aside
((preproc_call) @aside (#match? @aside "^#\\s*pragma\\s+once"))
; An include guard, whose `#ifndef` has been blanked.
(translation_unit . (preproc_def !value) @aside)
