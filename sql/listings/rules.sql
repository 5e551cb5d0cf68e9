{% from "listings/macros.sql" import holding, in_segments, firsts, ordered with context %}
{% from "macros.sql" import confident, lifted %}
{% set order = "%s is null, %s%s, confidence desc, lift desc, support_count desc, rule_id" % (wanted.sort, wanted.sort, "" if lowest_first else " desc") %}
{% set rows %}
select *
from {{ view("non_redundant_rules" if wanted.non_redundant else "rules") }} as r
where 1 = 1
{{ holding("itemset_id", wanted.containing) }}{{ holding("antecedent_id", wanted.antecedent) -}}
{{ holding("consequent_id", wanted.consequent) }}{{ in_segments() -}}
{% if wanted.size %}
    and antecedent_size + consequent_size = {{ wanted.size }}
{% endif %}
{% if wanted.min_confidence %}
    and {{ confident(db, "support_count", "antecedent_count", confidence) }}
{% endif %}
{% if wanted.min_lift %}
    and {{ lifted(db, "r", "baskets", wanted.min_lift) }}
{% endif %}
{% endset %}
{% set best = firsts(rows, "itemset_id", order, wanted.one_per_itemset) %}
{{ ordered(firsts(best, "segment", order, wanted.limit_per_segment), order) }}
