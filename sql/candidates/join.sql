-- The join step. A row: two frequent {{ k - 1 }}-itemsets that differ only in their last item, as one.
-- `without<n>` is the id of the subset that lacks item n.
select
    {{ numbered("p.item#", k - 1) }}, q.item{{ k - 1 }} as item{{ k }},
    {% for n in range(1, k - 1) %}
    p.without{{ n }} as p_without{{ n }},
    {% endfor %}
    q.itemset_id as without{{ k - 1 }},
    p.itemset_id as without{{ k }}
from {{ table("l", k - 1) }} as p, {{ table("l", k - 1) }} as q
where {{ numbered("p.item# = q.item#", k - 2, " and ") or "p.segment_id = q.segment_id" }}
    and p.item{{ k - 1 }} < q.item{{ k - 1 }}
