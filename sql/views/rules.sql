-- A row: a rule A -> C. Each measure is worked out from four counts: the baskets that hold both
-- sides (x), A (a) and C (c), and all of them (n). A listing asks for ids in place of the text.
{% set excess = "(x * n - a * c)" %}
{% set spread = "%s * ((n - a) * (n - c))" % db.real("a * c") %}
{% macro unbounded(above, below) -%}
case when {{ below }} = 0 and {{ above }} > 0 then {{ db.infinity }} else {{ db.ratio(above, below) }} end
{%- endmacro %}
select
    r.rule_id,
    r.itemset_id,
    r.segment,
    antecedent.items as antecedent,
    consequent.items as consequent,
    antecedent.size as antecedent_size,
    consequent.size as consequent_size,
    x as support_count,
    a as antecedent_count,
    c as consequent_count,
    {{ db.ratio("x", "n") }} as support,
    {{ db.ratio("x", "a") }} as confidence,
    {{ db.ratio("x * n", "a * c") }} as lift,
    {{ db.ratio(excess, "n * n") }} as leverage,
    {{ unbounded("a * (n - c)", "n * (a - x)") }} as conviction,
    {{ db.ratio("x", "a + c - x") }} as jaccard,
    x / sqrt({{ db.real("a * c") }}) as cosine,
    {{ db.ratio("x * (a + c)", "2 * a * c") }} as kulczynski,
    {{ db.ratio("abs(a - c)", "a + c - x") }} as imbalance,
    {{ db.ratio("x", db.greatest("a", "c")) }} as all_confidence,
    {{ db.ratio(excess, "a * (n - c)") }} as certainty,
    {{ db.ratio(excess, db.greatest("x * (n - a)", "a * (c - x)")) }} as zhang,
    {{ unbounded("x * (n - a - c + x)", "(a - x) * (c - x)") }} as odds_ratio,
    {{ db.ratio(excess, "sqrt(%s)" % spread) }} as phi,
    {{ db.ratio(excess, spread) }} * {{ excess }} * n as chi_squared,
    r.p_value,
    r.antecedent_value,
    r.consequent_value,
    (r.antecedent_value + r.consequent_value) * ({{ db.ratio(excess, "x * n") }}) as excess_value,
    r.antecedent_id,
    r.consequent_id,
    n as baskets
from {{ subquery("views/parts/rule_counts") }} as r
{% if ids %}
{% set side = "(select itemset_id, size, itemset_id as items from %s)" % table("itemsets") %}
{{ db.join_in_order }} {{ side }} as antecedent on antecedent.itemset_id = r.antecedent_id
{{ db.join_in_order }} {{ side }} as consequent on consequent.itemset_id = r.consequent_id
{% else %}
{{ db.join_in_order }} {{ subquery("views/parts/named", k=[run.longest - 1, 1] | max, ids=false) }} as antecedent
    on antecedent.itemset_id = r.antecedent_id
{{ db.join_in_order }} {{ subquery("views/parts/named", k=run.longest_consequent, ids=false) }} as consequent
    on consequent.itemset_id = r.consequent_id
{% endif %}
