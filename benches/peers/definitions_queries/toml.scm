(table "[" . (_) @name) @other
(table_array_element "[[" . (_) @name) @other
(document (pair . (_) @name) @other)
(document (_ (bare_key) (pair . (_) @name) @other))
(pair . (_) @name) @allowed
