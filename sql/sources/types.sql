-- One row: for each column of text, the type that holds all its values. 042 is no number.
{% set whole = "(0|[1-9][0-9]{0,17})" %}
{% set number = "(" ~ whole ~ "([.][0-9]*)?|[.][0-9]+)([eE][-+]?[0-9]{1,2})?" %}
select
{% for field in fields %}
    case
        when bool_and(regexp_full_match({{ field.sql }}, '[-+]?{{ whole }}')) then 'bigint'
        when bool_and(regexp_full_match({{ field.sql }}, '[-+]?{{ number }}')) then 'double'
        else 'varchar'
    end{{ "," if not loop.last }}
{% endfor %}
from {{ relation }}
