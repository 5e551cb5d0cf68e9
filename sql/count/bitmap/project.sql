-- A row: an anchor, a mask of its partners, and the number of baskets that hold just those.
select anchor, {{ numbered("word#", words) }}, {{ db.integer("count(*)") }} as weight
from (
    select m.anchor, {{ numbered(db.union_of_bits("m.word#") ~ " as word#", words) }}
    from {{ subquery("count/basket_pairs") }} as pair
    {{ db.join_in_order }} {{ table("masks", 2) }} as m on m.item1 = pair.item1 and m.item2 = pair.item2
    group by pair.basket_id, m.anchor
) as basket
group by anchor, {{ numbered("word#", words) }}
