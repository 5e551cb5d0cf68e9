-- A row: an item of a rule.
{% for side in ("antecedent", "consequent") %}
{{ "union all " if not loop.first }}select r.rule_id, r.segment, '{{ side }}' as side, i.item, i.label
from {{ subquery("views/parts/rule_counts") }} as r
join {{ subquery("views/itemset_items") }} as i on i.itemset_id = r.{{ side }}_id
{% endfor %}
