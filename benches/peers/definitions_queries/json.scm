(document (object (pair key: (_) @name) @other) @scope)
(document (object (pair value: (object (pair key: (_) @name) @other))))
(pair key: (_) @name) @allowed

(document (_ ["{" "}" "[" "]"] @aside))
