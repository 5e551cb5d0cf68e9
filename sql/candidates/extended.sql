-- A row: a candidate that was made on the fly, with its items and its count.
select
    {{ numbered("p.item#", k - 1) }}, n.item{{ k }},
    {{ numbered("p.without# as p_without#", k - 1) }},
    n.without{{ k }},
    n.support_count
from {{ table("counts", k) }} as n
join {{ table("l", k - 1) }} as p on p.itemset_id = n.without{{ k }}
