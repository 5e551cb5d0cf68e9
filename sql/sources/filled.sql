-- One row: the cells of an attribute table, and then for each column those that are not blank.
select
    sum(line_count),
{% for prefix, length in prefixes.items() %}
    sum(case
        when substr({{ item }}, 1, {{ length }}) = {{ prefix }}
            and substr({{ item }}, {{ length + 1 }}) <> {{ missing }}
        then line_count
    end){{ "," if not loop.last }}
{% endfor %}
from {{ counts }}
