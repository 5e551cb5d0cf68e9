{# What `explain` prints for the user to run, so it reads the public view. #}
-- A row: an itemset, and the number of baskets that hold it.
{% for label, items in itemsets %}
{{ "union all\n" if not loop.first }}select {{ db.string(label) }} as items, count(*) as support_count from (
    select basket from {{ baskets }}
    where {{ "item" if run.item_kind == "text" else db.text("item", run.item_kind) }} in ({{ db.literals(items) }})
    {%- if run.segmented %} and segment {{ "is null" if segment is none else "= " ~ db.string(segment) }}{% endif +%}
    group by basket having count(*) = {{ items | length }}
) as holder
{% endfor %}
