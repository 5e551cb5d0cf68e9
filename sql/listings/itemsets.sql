{% from "listings/macros.sql" import holding, in_segments, firsts, ordered with context %}
-- A row: a frequent itemset that passes the filters.
{% set order = wanted.sort ~ " desc, support_count desc, itemset_id" %}
{% set rows %}
select *
from {{ view("maximal_itemsets" if wanted.maximal else "closed_itemsets" if wanted.closed else "itemsets") }} as x
where 1 = 1
{{ holding("itemset_id", wanted.containing) }}{{ in_segments() -}}
{% if wanted.size %}
    and size = {{ wanted.size }}
{% endif %}
{% endset %}
{{ ordered(firsts(rows, "segment", order, wanted.limit_per_segment), order) }}
