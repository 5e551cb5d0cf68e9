-- A row: an item that may move from an itemset to the right of a rule, and what that leaves.
select m.itemset_id, m.support_count, m.item_id, m.subset_id, subset.support_count as subset_count
from {{ subquery("rules/members") }} as m
join {{ table("itemsets") }} as subset on subset.itemset_id = m.subset_id
{% if barred %}
left join {{ table("barred") }} as barred on barred.itemset_id = m.itemset_id
{% endif %}
where 1 = 1
    {% if barred %}
    -- Items move in their order, so one that is passed over stays on the left for good.
    and (barred.item_id is null or barred.item_id >= m.item_id)
    {% endif %}
    {% if allowed %}
    and m.item_id in (select i.item_id from {{ table("items") }} as i where {{ allowed }})
    {% endif %}
