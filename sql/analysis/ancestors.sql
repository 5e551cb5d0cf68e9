-- A row: an item and an ancestor of it, as text. An excluded item brings no ancestors to a basket.
select * from (
    select {{ db.text("item", run.item_kind) }} as spelt, {{ db.text("ancestor", run.item_kind) }} as ancestor
    from {{ table("ancestors") }}
) as pair
{% if among is defined %}
where {{ db.matches("spelt", among) }} and {{ db.matches("ancestor", among) }}
order by spelt, ancestor
{% else %}
where spelt not in (select spelt from {{ subquery("analysis/seen") }} as seen where fate = 'excluded')
{% endif %}
