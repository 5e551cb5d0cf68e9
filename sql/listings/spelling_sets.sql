-- A row: a frequent itemset, padded with 0.
select itemset_id, {{ numbered("coalesce(item#, 0) as item#", run.longest) }}
from {{ table("itemsets") }}
{% if ids is not none %}
where itemset_id in ({{ (ids or [0]) | join(", ") }})
{% endif %}
