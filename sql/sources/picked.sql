-- A row of the source, with the columns that mining needs.
select
{% for name, value in columns.items() %}
    {{ value }} as {{ name }}{{ "," if not loop.last }}
{% endfor %}
from {{ relation }}
{% if where %}
where {{ where }}
{% endif %}
