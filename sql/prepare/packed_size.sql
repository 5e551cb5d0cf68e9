-- One row: about how many lines a packed copy has, going by its size in bytes.
select pg_table_size({{ db.string(table("lines")) }}) / 4
