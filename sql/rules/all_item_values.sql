-- A row: an item of an itemset of any size, with its value.
{% for k in range(2, run.longest + 1) %}
{{ "union all " if not loop.first }}select * from {{ table("item_values", k) }}
{% endfor %}
