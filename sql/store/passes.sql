-- A row: a pass.
{% for pass in run.passes %}
{{ "union all " if not loop.first }}select
    {{ db.integer(pass.k) }} as k,
    {{ db.text(db.string(pass.method)) }} as method,
    {% for column in ("joined", "pruned", "candidates", "frequent") %}
    {{ db.bigint(pass[column]) }} as {{ column }},
    {% endfor %}
    {{ db.real(pass.seconds) }} as seconds
{% endfor %}
