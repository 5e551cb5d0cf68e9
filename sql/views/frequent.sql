{% from "macros.sql" import decode %}
-- L{{ k }}. A row: a frequent itemset.
select
    i1.segment,
    {{ numbered("i#.item as item#", k) }},
    {{ db.bigint("l.support_count") }} as support_count,
    {{ db.ratio("l.support_count", "i1.baskets") }} as support,
    {{ db.bigint("l.itemset_id") }} as itemset_id
from {{ table("l", k) }} as l
{{ decode(table("items"), "l", k) }}
