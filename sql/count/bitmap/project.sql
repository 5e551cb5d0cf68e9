-- A row: an anchor, a mask of its partners, and the number of baskets that hold just those.
select anchor, {{ numbered("word#", words) }}, {{ db.integer("count(*)") }} as weight
from (
    select known.anchor, {{ numbered(db.union_of_bits("known.word#") ~ " as word#", words) }}
    {% filter indent(4, true) %}
    {% with pairs = table("masks", 2) %}{% include "count/pairs_in.sql" %}{% endwith %}
    {% endfilter %}
    group by pair.basket_id, known.anchor
) as basket
group by anchor, {{ numbered("word#", words) }}
