(function_definition name: (_) @name) @definition
(class_definition name: (_) @name) @definition
(assignment left: [(identifier) (pattern_list) (tuple_pattern)] @name) @variable
(assignment left: (attribute attribute: (_) @name)) @allowed
(type_alias_statement left: (type [(identifier) @name (generic_type . (_) @name)])) @variable

[(decorated_definition) (expression_statement) (assignment) (block) (elif_clause) (else_clause)
 (try_statement) (except_clause)] @scope
((if_statement condition: (_) @condition) @scope (#not-match? @condition "__name__"))

[(import_statement) (import_from_statement) (future_import_statement) (decorator)] @aside
(expression_statement . (string) .) @aside
