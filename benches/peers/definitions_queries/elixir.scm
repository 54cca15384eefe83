(call target: (_) @called (arguments . (alias) @name)
  (#any-of? @called "defmodule" "defprotocol" "defimpl")) @definition @scope
(call target: (_) @called
  (arguments . [
    (identifier) @name
    (call target: (identifier) @name)
    (binary_operator left: [(identifier) @name (call target: (identifier) @name)] operator: "when")])
  (#match? @called "^def(p|macrop?|guardp?|delegate|np?)?$")
  (#not-eq? @name "unquote")) @definition
(call target: (_) @called (arguments . (string) @name) (do_block)
  (#any-of? @called "test" "describe")) @other
(call (arguments . (_) @title) (do_block)) @allowed
(call target: (_) @name (#match? @name "^def")) @allowed
(call target: (_) @called (arguments (keywords (pair value: (alias) @name))) (#eq? @called "defimpl")) @allowed
(unary_operator operator: "@" operand: (call target: (_) @name)
  (#not-match? @name "^(\\w*doc|spec|impl|typep?|opaque|(macro)?callback|optional_callbacks|behaviour|derive|\\w*tag|\\w*compile|deprecated|dialyzer|enforce_keys|external_resource)$")) @variable
(unary_operator operator: "@"
  operand: (call target: (_) @called
    (arguments (binary_operator left: [
      (identifier) @name
      (call target: (_) @name)
      (binary_operator left: (call target: (_) @name))])))
  (#match? @called "^(typep?|opaque|(macro)?callback)$")) @variable

(do_block) @scope
((call target: (_) @called) @aside (#any-of? @called "import" "alias" "require" "use"))
((unary_operator operand: (call target: (_) @called)) @aside (#match? @called "doc$"))
