-- A row: an item of the baskets to be scored, and its id in the run, where it is frequent.
select seen.item_id, i.item_id as mined_id
from {{ subquery("analysis/seen") }} as seen
join {{ table("mined_items") }} as i on i.spelt = seen.spelt
where seen.fate = 'kept'
{% if run.segmented %}
    and coalesce({{ db.concat("'='", "i.segment") }}, '') = coalesce({{ db.concat("'='", "seen.segment") }}, '')
{% endif %}
