(message (message_name) @name) @definition
(enum (enum_name) @name) @definition
(service (service_name) @name) @definition
(rpc (rpc_name) @name) @definition
(oneof (identifier) @name) @allowed
(extend (full_ident) @name) @allowed

[(syntax) (package) (import)] @aside
(source_file (option) @aside)
