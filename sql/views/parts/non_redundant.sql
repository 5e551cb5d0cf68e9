-- A row: a rule that no rule with the same consequent and a part of its antecedent is as
-- confident as. Each round tries more parts on fewer rules: the part with the nearest count,
-- then those one item shorter, then all.
{% set beats -%}
g.antecedent_id = s.subset_id and g.consequent_id = r.consequent_id
        and {{ db.bigint("g.support_count") }} * r.antecedent_count >= {{ db.bigint("r.support_count") }} * g.antecedent_count
{%- endset %}
{% macro unbeaten(rules, parts) -%}
select r.*
    from {{ rules }} as r
    left join (
        select distinct r.itemset_id, r.consequent_id
        from {{ rules }} as r
        join {{ parts }} as s on s.itemset_id = r.antecedent_id
        join every_rule as g on {{ beats }}
    ) as beaten on beaten.itemset_id = r.itemset_id and beaten.consequent_id = r.consequent_id
    where beaten.itemset_id is null
{%- endmacro %}
with recursive every_rule as (
    select itemset_id, antecedent_id, consequent_id, support_count, antecedent_count
    from {{ subquery("rules/all") }} as r
),
shorter as (
    select distinct itemset_id, subset_id from {{ subquery("rules/members") }} as m where size > 1
),
nearest as (
    select s.itemset_id, s.subset_id,
        row_number() over (partition by s.itemset_id order by x.support_count, s.subset_id) as place
    from shorter as s
    join {{ table("itemsets") }} as x on x.itemset_id = s.subset_id
),
round1 as (
    select r.*
    from every_rule as r
    left join nearest as s on s.itemset_id = r.antecedent_id and s.place = 1
    left join every_rule as g on {{ beats }}
    where g.itemset_id is null
),
round2 as (
    {{ unbeaten("round1", "shorter") }}
),
subset as (
    select itemset_id, subset_id from shorter where itemset_id in (select antecedent_id from round2)
    union
    select s.itemset_id, shorter.subset_id
    from subset as s
    join shorter on shorter.itemset_id = s.subset_id
)
{{ unbeaten("round2", "subset") }}
