-- A row: a basket to be scored, with its key.
select distinct basket_id, basket from {{ table("held") }}
