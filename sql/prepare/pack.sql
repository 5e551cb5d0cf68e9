-- A row: a basket, with its lines in arrays. A tenth of the rows is that much less to write.
{% set key = "segment, basket" if run.segmented else "basket" %}
select
    row_number() over () as basket_id,
    {{ key }},
    {% if valued %}
    array_agg(value) as line_values,
    {% endif %}
    array_agg(item) as items
from (
{{ source }}
) as line
group by {{ key }}
