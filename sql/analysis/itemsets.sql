-- A row: a frequent itemset, padded with 0. With `within`, only the subsets of those items.
select itemset_id, support_count, {{ numbered("coalesce(item#, 0) as item#", run.longest) }}
from {{ table("itemsets") }} as x
{% if within is defined %}
where {{ numbered("coalesce(item#, 0) in (0, %s)" % db.literals(within), run.longest, " and ") }}
{% elif segment %}
where item1 in (select item_id from {{ table("items") }} where segment_id = {{ segment.id }})
{% endif %}
