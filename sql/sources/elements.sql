-- An element of a row's JSON array. A row whose array is empty gives one NULL, so its basket counts.
select
{% for name in carried %}
    packed.{{ name }},
{% endfor %}
    element.value as item
from (
{{ rows }}
{% if not dialect.distributed %}
limit 9223372036854775807 -- so that the array is made once, and not merged into the join
{% endif %}
) as packed
left join {{ dialect.elements("packed.items") }} on true
