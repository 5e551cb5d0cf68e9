{# From each `pair` in a basket to the row `known` for it in the table `pairs`, where it has one. #}
from {{ subquery("count/basket_pairs") }} as pair
{{ "left join" if db.distributed else db.join_in_order }} {{ pairs }} as known on known.item1 = pair.item1 and known.item2 = pair.item2
{% if db.distributed %}
-- An inner join, written so that it stays last. Made first, it would shuffle ten times the rows.
where {{ db.least("coalesce(known.item1, 0)", "pair.item1") }} > 0
{% endif %}
