-- A row: a pair of the user's, such as (item, label) or (child, parent), that has both parts.
select *
from (
    select
        {% for column in columns %}
        {% set value = "given." ~ db.quote(column.name) %}
        {{ db.exact(db.text(value, column.kind), "text") }} as {{ names[loop.index0] }}{{ "," if not loop.last }}
        {% endfor %}
    from (
{{ source }}
    ) as given
) as pair
where {{ names[0] }} is not null and trim({{ names[1] }}) <> ''
