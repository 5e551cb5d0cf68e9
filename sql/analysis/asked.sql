-- A row: an item that is asked about, by value or label, and whether each side of a rule allows it.
{% macro allowed(names, patterns) -%}
{% if names or patterns -%}
({{ db.matches("spelt", names, patterns) }} or {{ db.matches("label", names, patterns) }})
{%- else -%}
1 = 1
{%- endif %}
{%- endmacro %}
select
    item_id, segment, spelt, label, fate = 'excluded' as excluded,
    {{ allowed(settings.antecedent, settings.antecedent_like) }} as on_left,
    {{ allowed(settings.consequent, settings.consequent_like) }} as on_right
from {{ subquery("analysis/seen") }} as seen
{% if names %}
where {{ db.matches("spelt", names) }} or {{ db.matches("label", names) }}
{% endif %}
order by item_id
