-- A row: a line of the copy that holds one of the items `ids`, or any item.
select {{ "line.segment, " if run.segmented }}line.basket, code.item_id
from {{ subquery("prepare/lines") }} as line
join {{ table("codes") }} as code
    on code.item = line.item{{ " and code.segment = line.segment" if run.segmented }}
where line.basket is not null
{% if ids %}
    and code.item_id in ({{ db.literals(ids) }})
{% endif %}
