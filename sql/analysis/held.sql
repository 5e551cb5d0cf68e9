-- A row: a frequent item of the run in a basket that is to be scored, once.
select distinct line.basket_id, line.basket, i.item_id
from (
    select dense_rank() over (order by {{ "segment, " if run.segmented }}basket) as basket_id, basket, item_id
    from {{ subquery("analysis/lines", ids=none) }} as line
) as line
join {{ subquery("analysis/seen") }} as seen on seen.item_id = line.item_id and seen.fate = 'kept'
join {{ mined.table("items") }} as i on {{ db.text("i.item", mined.contents.item_kind) }} = seen.spelt
{% if run.segmented %}
    and coalesce({{ db.concat("'='", "i.segment") }}, '') = coalesce({{ db.concat("'='", "seen.segment") }}, '')
{% elif segment %}
    and i.segment_id = {{ segment.id }}
{% endif %}
where i.support_count >= i.min_count
