(document (_ (_ (_ key: (_) @name) @other) @scope) @scope) @scope
(document (_ (_ (_ value: (_ (_ (_ key: (_) @name) @other))))))
(_ key: (_) @name) @allowed

["---" "..."] @aside
