-- A row: a rule, as ids and counts.
{% for part in run.rule_tables %}
{{ "union all " if not loop.first }}select * from {{ table(part) }}
{% endfor %}
