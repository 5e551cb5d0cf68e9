-- A row: a rule that no rule with the same consequent and a part of its antecedent is as
-- confident as. Each round tries more parts on fewer rules: the part with the nearest count,
-- then those one item shorter, then all.
{# Two things keep every planner from nested loops: a rule is looked up by one number for both
   sides, and "no match" is not written `is null`, from which one row would be expected. #}
{% set shift = run.id_stride %}
{% macro beats(subset_id="s.subset_id") -%}
g.sides = {{ db.bigint(subset_id) }} * {{ shift }} + r.consequent_id
        and {{ db.bigint("g.x") }} * r.a >= {{ db.bigint("r.x") }} * g.a
{%- endmacro %}
{% macro unbeaten(rules, parts) -%}
select r.*
    from {{ rules }} as r
    left join (
        select distinct r.sides
        from {{ rules }} as r
        join {{ parts }} as s on s.itemset_id = r.antecedent_id
        join every_rule as g on {{ beats() }}
    ) as beaten on beaten.sides = r.sides
    where coalesce(beaten.sides, 0) < 1
{%- endmacro %}
{# The same, naming each query once: a row for each rule and part goes in. #}
{% set rule = "r.sides, r.antecedent_id, r.consequent_id, r.x, r.a" %}
{% macro unbeaten_in_one_go(tried, subset_id) -%}
select {{ rule }}
    from {{ tried }}
    left join every_rule as g on {{ beats(subset_id) }} and g.sides <> r.sides
    group by {{ rule }}
    having count(g.sides) = 0
{%- endmacro %}
with {{ "recursive " if not db.inlines_ctes }}every_rule as (
    select
        {{ db.bigint("antecedent_id") }} * {{ shift }} + consequent_id as sides,
        antecedent_id, consequent_id, support_count as x, antecedent_count as a
    from {{ subquery("rules/all") }} as r
    {# A union is stored, and so can be indexed by a computed column. #}
    union all select 0, 0, 0, 0, 0 from {{ table("segments") }} where 1 = 0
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
    left join every_rule as g on {{ beats() }}
    where coalesce(g.sides, 0) < 1
),
{% if db.inlines_ctes %}
{% set longest = [run.longest - 1, 1] | max %}
round2 as (
    {{ unbeaten_in_one_go("round1 as r left join shorter as s on s.itemset_id = r.antecedent_id", "s.subset_id") }}
),
{# Each place of the antecedent is kept or left out, from the last, so that the others stay put. #}
part{{ longest + 1 }} as (select {{ rule }}, r.antecedent_id as subset_id from round2 as r)
{%- for n in range(longest, 0, -1) %},
part{{ n }} as (
    select {{ rule }}, case choice.n when 1 then x.itemset_id else x.without{{ n }} end as subset_id
    from part{{ n + 1 }} as r
    join {{ table("itemsets") }} as x on x.itemset_id = r.subset_id
    cross join (values 1, 2) as choice (n)
    where choice.n = 1 or x.without{{ n }} is not null
)
{%- endfor %}

{{ unbeaten_in_one_go("part1 as r", "r.subset_id") }}
{% else %}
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
{% endif %}
