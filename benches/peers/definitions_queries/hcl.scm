(config_file (body (block (string_lit) @name . (block_start)) @definition))
(config_file (body (attribute . (identifier) @name) @variable))
(block . (identifier) @type (body (attribute . (identifier) @name) @variable) (#eq? @type "locals")) @scope
(block [(identifier) (string_lit)] @name) @allowed
(attribute . (identifier) @name) @allowed

(body) @scope
