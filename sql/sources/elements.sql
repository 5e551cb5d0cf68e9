-- An element of a row's JSON array. A row whose array is empty gives one NULL, so its basket counts.
select
{% for name in carried %}
    packed.{{ name }},
{% endfor %}
    element.value as item
from (
{{ rows }}
) as packed
left join {{ dialect.elements("packed.items") }} on true
