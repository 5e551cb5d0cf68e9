-- A row: a pass that had anything to join, with the size of the join that would follow it.
{% set last = run.passes | length %}
with
{% for k in range(1, last + 1) %}
after{{ k }} (joins, occurrences, last_id) as {{ subquery("candidates/forecast", k=k) }}{{ "," if not loop.last }}
{% endfor %}
select
    {{ db.integer("k") }} as k,
    {{ db.text("'setm'") }} as method,
    {% for column, value in (("joined", "joined"), ("pruned", "joined - candidates"), ("candidates", "candidates"), ("frequent", "frequent"), ("next_joined", "next_joined")) %}
    {{ db.bigint(value) }} as {{ column }},
    {% endfor %}
    {{ db.real("null") }} as seconds
from (
    {% for k in range(1, last + 1) %}
    {% set joined = "select joins from after%d" % (k - 1) if k > 1 else "select count(*) from " ~ table("items") %}
    {{ "union all " if k > 1 }}select
        {{ k }} as k,
        ({{ joined }}) as joined,
        ({{ joined if k < 3 else "select count(*) from " ~ table("c", k) }}) as candidates,
        (select count(*) from {{ table("l", k) }}) as frequent,
        (select joins from after{{ k }}) as next_joined
    {% endfor %}
) as counted
where k = 1 or joined > 0
