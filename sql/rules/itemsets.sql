-- A row: a frequent itemset of any size. The columns past its size are NULL.
{% set nothing = db.integer("null") %}
{% for k in range(1, run.longest + 1) %}
{{ "union all " if k > 1 }}select
    l.itemset_id, {{ k }} as size, l.support_count,
    {{ "l.without%d" % k if k > 1 else nothing }} as prefix_id, l.item{{ k }} as last_item,
    {% for n in range(1, run.longest + 1) %}
    {{ "l.item%d" % n if n <= k else nothing }} as item{{ n }}, {{ "l.without%d" % n if 1 < k >= n else nothing }} as without{{ n }}{{ "," if not loop.last }}
    {% endfor %}
from {{ table("l", k) }} as l
{% endfor %}
