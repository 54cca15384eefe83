(function_declaration name: (_) @name) @definition
(variable_declaration ["const" "var"] . (identifier) @name
  [(struct_declaration) (enum_declaration) (union_declaration) (opaque_declaration)
   (error_set_declaration)]) @definition
(test_declaration [(string) (identifier)] @name) @other
(test_declaration "test" @name) @allowed
(variable_declaration ["const" "var"] . (identifier) @name) @variable
(container_field name: (_) @name) @allowed

((variable_declaration) @aside (#match? @aside "^[\\w ]+= @import\\([^()]*\\)[\\w.]*;$"))
