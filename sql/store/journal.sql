-- A row: the request, a step with its SQL, or the contents after a stage. This gives none.
select
    {{ db.integer("0") }} as entry,
    {% for column in ("kind", "stage", "name", "detail") %}
    {{ db.long_text("''") }} as {{ column }},
    {% endfor %}
    {{ db.real("0") }} as seconds
limit 0
