-- A row: a rule, as ids.
select r.rule_id, r.itemset_id, r.antecedent_id, r.consequent_id
from {{ subquery("views/parts/rule_counts") }} as r
{% if ids is defined %}
where r.itemset_id = {{ ids[0] }} and r.antecedent_id = {{ ids[1] }}
{% elif segment %}
where r.segment {{ "is null" if segment.name is none else "= " ~ db.string(segment.name) }}
{% endif %}
