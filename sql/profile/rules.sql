-- One row: the rules of a trial run that reach each confidence.
{% from "macros.sql" import confident %}
select
{% for least in floors %}
    count(*) filter ({{ confident(db, "support_count", "antecedent_count", least) }}){{ "," if not loop.last }}
{% endfor %}
from {{ name }}_rules
