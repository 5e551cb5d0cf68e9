-- A row: a rule that no rule with the same consequent and a part of its antecedent is as
-- confident as. Most others fall to an antecedent one item shorter, so only the rest have
-- all their subsets tried.
{% macro beats(general, specific) -%}
{{ general }}.consequent_id = {{ specific }}.consequent_id
        and {{ db.bigint(general ~ ".support_count") }} * {{ specific }}.antecedent_count >= {{ db.bigint(specific ~ ".support_count") }} * {{ general }}.antecedent_count
{%- endmacro %}
{% macro unbeaten(rules, subsets) -%}
select r.*
    from {{ rules }} as r
    left join (
        select distinct r.itemset_id, r.consequent_id
        from {{ rules }} as r
        join {{ subsets }} as s on s.itemset_id = r.antecedent_id
        join every_rule as g on g.antecedent_id = s.subset_id and {{ beats("g", "r") }}
    ) as beaten on beaten.itemset_id = r.itemset_id and beaten.consequent_id = r.consequent_id
    where beaten.itemset_id is null
{%- endmacro %}
with recursive every_rule as {{ subquery("rules/all") }},
shorter as (
    select distinct itemset_id, subset_id from {{ subquery("rules/members") }} as m where size > 1
),
survivor as (
    {{ unbeaten("every_rule", "shorter") }}
),
subset as (
    select itemset_id, subset_id from shorter where itemset_id in (select antecedent_id from survivor)
    union
    select s.itemset_id, shorter.subset_id
    from subset as s
    join shorter on shorter.itemset_id = s.subset_id
)
{{ unbeaten("survivor", "subset") }}
