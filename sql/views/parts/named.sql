{% from "macros.sql" import decode %}
-- A row: a frequent itemset of up to {{ k }} items, with its items as text.
{% set parts = ["i1.label"] %}
{% for n in range(2, k + 1) %}
{% set _ = parts.append("coalesce(%s, '')" % db.concat("', '", "i%d.label" % n)) %}
{% endfor %}
select
    x.itemset_id, x.size, x.support_count, i1.segment, i1.baskets,
    {{ "x.itemset_id" if ids else db.concat(*parts) }} as items
from {{ table("itemsets") }} as x
{{ decode(table("items"), "x", 1 if ids else k) }}
where x.size <= {{ k }}
