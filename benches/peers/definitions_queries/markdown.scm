(atx_heading heading_content: (_) @name) @definition
(setext_heading heading_content: (_) @name) @definition

(section) @scope
[(minus_metadata) (plus_metadata)] @aside
