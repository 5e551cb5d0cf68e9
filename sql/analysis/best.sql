-- A row: an item that a basket lacks, with the best rule that offers it, and its rank there.
select basket_id, offer_id, row_number() over (partition by basket_id order by offer_id) as place
from (
    select m.basket_id, o.item_id, min(o.offer_id) as offer_id
    from (
        {% for k in range(1, longest + 1) %}
        {{ "union all " if k > 1 }}select basket_id, itemset_id from {{ table("matched", k) }}
        {% endfor %}
    ) as m
    join {{ table("best_offers") }} as o on o.antecedent_id = m.itemset_id
    group by m.basket_id, o.item_id
) as offered
where not exists (
    select 1 from {{ table("held") }} as h
    where h.basket_id = offered.basket_id and h.item_id = offered.item_id
)
