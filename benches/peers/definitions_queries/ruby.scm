(method name: (_) @name) @definition
(singleton_method name: (_) @name) @definition
(class name: (_) @name) @definition
(module name: (_) @name) @definition
(call method: (_) @called arguments: (_ . (_) @name) block: (_)
  (#any-of? @called "it" "test" "describe" "context" "specify" "should" "feature" "scenario")) @definition
(call arguments: (_ . (_) @title) block: (_)) @allowed
(call arguments: (_ . (pair key: (_) @title)) block: (_)) @allowed
(program (call method: (_) @name block: (_)) @allowed)
(assignment left: [(constant) (scope_resolution) (global_variable) (identifier)] @name) @variable

[(module) (body_statement)] @scope
((call method: (_) @called) @aside (#any-of? @called "require" "require_relative"))
(uninterpreted) @aside
