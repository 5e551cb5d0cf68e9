-- C{{ k }}. A row: a candidate, with an id that follows the order of its items.
select
    {{ db.integer("(select max(itemset_id) from %s) + row_number() over (order by without%d, item%d)" % (table("l", k - 1), k, k)) }} as itemset_id,
    c.*
from {{ subquery("candidates/prune", k=k) }} as c
