-- A row: an itemset, and its two generators: the itemsets that it was joined from.
select itemset_id, without{{ k }}, without{{ k - 1 }} from {{ table(part, k) }}
