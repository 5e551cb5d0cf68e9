-- A row: a candidate. They were stored in the order of their items.
select itemset_id, {{ numbered("item#", k) }} from {{ table("c", k) }}
