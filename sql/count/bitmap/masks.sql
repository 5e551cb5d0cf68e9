-- A row: a {{ k }}-itemset, as its rarest item (the anchor) and a mask of its other items.
{% if k == 2 %}
select
    {% for w in range(words) %}
    case when {{ db.quotient("place", 63) }} = {{ w }} then {{ db.bit("place % 63") }} else 0 end as word{{ w + 1 }},
    {% endfor %}
    itemset_id, item1, item2, anchor
from {{ table("partners") }}
{% else %}
-- Of any three subsets at least two hold the anchor, and together those hold every item.
{% set anchor = db.least("s1.anchor", "s2.anchor", "s3.anchor") %}
select
    {% for w in range(1, words + 1) %}
    {% set own = "case when s#.anchor = %s then s#.word%d else 0 end" % (anchor, w) %}
    {{ db.all_bits(*numbered(own, 3, ";").split(";")) }} as word{{ w }},
    {% endfor %}
    c.itemset_id, {{ anchor }} as anchor
from {{ table("c", k) }} as c
{% for n in (1, 2, 3) %}
join {{ table("masks", k - 1) }} as s{{ n }} on s{{ n }}.itemset_id = c.without{{ n }}
{% endfor %}
{% endif %}
