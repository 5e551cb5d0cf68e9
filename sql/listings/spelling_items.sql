-- A row: a frequent item, as listings show it.
select
    item_id,
    {% if "labels" not in run.tables %}
    item
    {% elif apart %}
    case
        when count(*) over (partition by segment_id, label) = 1 then label
        else {{ db.concat("label", "' ('", db.text("item", run.item_kind), "')'") }}
    end as item
    {% else %}
    label as item
    {% endif %}
from {{ table("items") }}
where support_count >= min_count
order by item_id
