{% from "listings/macros.sql" import holding, in_segments, contenders, firsts, ordered with context %}
{% from "macros.sql" import confident, lifted %}
-- A row: a rule that passes the filters, best first. One whose measure is NULL comes last.
{% set score = "coalesce(%s%s, -1e308)" % ("-" if lowest_first else "", wanted.sort) %}
{% set order = score ~ " desc, confidence desc, lift desc, support_count desc, rule_id" %}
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
{% if wanted.non_redundant %}
{# These are few, and costly to find twice. #}
{% elif wanted.one_per_itemset %}
{% set rows = contenders(rows, "itemset_id", score, 1) %}
{% elif wanted.limit_per_segment %}
{# NULL joins nothing, so each segment gets a mark in front. #}
{% set segment = "coalesce(%s, '')" % db.concat("'='", "segment") %}
{% set rows = contenders(rows, segment, score, wanted.limit_per_segment) %}
{% endif %}
{% set best = firsts(rows, "itemset_id", order, wanted.one_per_itemset) %}
{{ ordered(firsts(best, "segment", order, wanted.limit_per_segment), order) }}
