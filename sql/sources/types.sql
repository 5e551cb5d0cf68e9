-- One row: for each column of text, whether all its values are whole, and one that is no number,
-- such as 042.
{% set whole = "(0|[1-9][0-9]{0,17})" %}
{% set number = "(" ~ whole ~ "([.][0-9]*)?|[.][0-9]+)([eE][-+]?[0-9]{1,2})?" %}
select
{% for field in fields %}
    bool_and(regexp_full_match({{ field.sql }}, '[-+]?{{ whole }}')),
    min({{ field.sql }}) filter (not regexp_full_match({{ field.sql }}, '[-+]?{{ number }}')){{ "," if not loop.last }}
{% endfor %}
from {{ relation }}
