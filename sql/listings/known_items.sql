-- A row: an item's value as text, and its label.
select distinct {{ db.text("item", run.item_kind) }}, label from {{ table("items") }}
{% if frequent is defined %}
where support_count >= min_count
{% endif %}
