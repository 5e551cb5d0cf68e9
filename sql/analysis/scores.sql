-- A row: an item to recommend for a basket, with the rule behind it.
select
    o.segment,
    b.basket,
    best.place as {{ db.quote("rank") }},
    i.item,
    i.label,
    o.confidence,
    o.lift,
    o.support,
    o.support_count,
    antecedent.items as antecedent,
    consequent.items as consequent,
    o.rule_id,
    o.antecedent_id,
    o.consequent_id
from {{ table("best") }} as best
join {{ table("keys") }} as b on b.basket_id = best.basket_id
join {{ table("offers") }} as o on o.offer_id = best.offer_id
join {{ mined.table("items") }} as i on i.item_id = o.item_id
join {{ table("sides") }} as antecedent on antecedent.itemset_id = o.antecedent_id
join {{ table("sides") }} as consequent on consequent.itemset_id = o.consequent_id
{% if top %}
where best.place <= {{ top }}
{% endif %}
