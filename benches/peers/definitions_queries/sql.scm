(statement [
  (create_table (object_reference) @name)
  (create_view (object_reference) @name)
  (create_materialized_view (object_reference) @name)
  (create_function (object_reference) @name . (function_arguments))
  (create_procedure (object_reference) @name)
  (create_trigger (keyword_trigger) . (object_reference) @name)
  (create_type (object_reference) @name)
  (create_sequence (keyword_sequence) . (object_reference) @name)
  (create_index column: (_) @name)]) @definition
(statement [
  (alter_table (object_reference) @name)
  (create_schema (identifier) @name)
  (create_extension (identifier) @name)
  (create_database (identifier) @name)]) @allowed

[(transaction) (block) (ERROR)] @scope
(marginalia) @aside
