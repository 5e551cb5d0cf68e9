-- No rows: the rules of a run that has none.
select
    {% for column in ("itemset_id", "antecedent_id", "consequent_id", "antecedent_count", "consequent_count") %}
    itemset_id as {{ column }},
    {% endfor %}
    support_count, segment_id
from {{ table("l", 1) }}
limit 0
