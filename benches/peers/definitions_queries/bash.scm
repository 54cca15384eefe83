(function_definition name: (_) @name) @definition
(variable_assignment name: (variable_name) @name) @variable

(declaration_command) @scope
((command name: (_) @called) @aside (#any-of? @called "." "source"))
