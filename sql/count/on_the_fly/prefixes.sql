-- A row: a frequent itemset to extend, with its count.
select itemset_id, support_count, {{ numbered("item#", k) }} from {{ table("l", k) }}
