-- L{{ k }}. A row: a candidate made on the fly that has the minimum support, with its subsets' ids.
-- Only an itemset that holds an item and its ancestor lacks one, and so drops out.
select
    {{ db.integer("%s + row_number() over (order by c.without%d, c.item%d)" % (run.last_id, k, k)) }} as itemset_id,
    {{ numbered("c.item#", k) }},
    {{ numbered("s#.itemset_id as without#", k - 1) }},
    c.without{{ k }},
    c.support_count
from {{ subquery("candidates/extended", k=k) }} as c
join {{ table("items") }} as i on i.item_id = c.item{{ k }} and c.support_count >= i.min_count
{% for n in range(1, k) %}
left join {{ table("l", k - 1) }} as s{{ n }}
    on s{{ n }}.without{{ k - 1 }} = c.p_without{{ n }} and s{{ n }}.item{{ k - 1 }} = c.item{{ k }}
{% endfor %}
where {{ db.least(numbered("coalesce(s#.itemset_id, 0)", k - 1)) }} > 0
