-- A row: a row of the source, which is read here and never again. Keys and items become exact,
-- and NULL where they are missing.
select
    {{ basket }} as basket,
    {% if run.segmented %}
    -- With a mark in front, so that the NULL segment joins by equality as the others do.
    coalesce({{ db.concat("'='", db.text("s.segment", kinds.segment)) }}, '') as segment,
    {% endif %}
    {% if "value" in kinds %}
    {{ db.exact(db.real("s.value"), "float") }} as value,
    {% endif %}
    {{ db.exact("s.item", kinds.item) }} as item
from (
{{ source }}
) as s
