-- A row: a rule, with its counts wide enough to multiply. Its id is its itemset's, followed by
-- the digits of its consequent's.
select
    {{ db.bigint("r.itemset_id") }} * {{ run.id_stride }} + r.consequent_id as rule_id,
    {% for column in ("itemset_id", "antecedent_id", "consequent_id") %}
    {{ db.bigint("r." ~ column) }} as {{ column }},
    {% endfor %}
    {% for column in ("p_value", "antecedent_value", "consequent_value") %}
    {{ "r." ~ column if column in run.rule_columns else db.real("null") }} as {{ column }},
    {% endfor %}
    s.segment,
    {{ db.bigint("r.support_count") }} as x,
    {{ db.bigint("r.antecedent_count") }} as a,
    {{ db.bigint("r.consequent_count") }} as c,
    s.baskets as n
from {{ subquery("rules/all") }} as r
{# Every rule has a segment. With an inner join, a planner may expect few to find it. #}
{% if run.segmented %}
left join {{ table("segments") }} as s on s.segment_id = r.segment_id
{% else %}
cross join {{ table("segments") }} as s
{% endif %}
