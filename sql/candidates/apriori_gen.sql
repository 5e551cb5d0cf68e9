-- C{{ k }}. A row: a candidate, with an id that follows the order of its items.
select
    {{ db.integer("%s + row_number() over (order by without%d, item%d)" % (run.last_id, k, k)) }} as itemset_id,
    c.*
from {{ subquery("candidates/prune", k=k) }} as c
