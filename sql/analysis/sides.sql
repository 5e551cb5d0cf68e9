-- A row: a side of a rule, as text.
select itemset_id, items from {{ mined.subquery("views/parts/named", k=longest, ids=false) }} as x
