{% from "macros.sql" import confident %}
-- One row: the rules of two items in one basket of every {{ step }}, at each support and confidence.
{% set counts = [] %}
{% for support in supports %}
{% for least in floors %}
{% set frequent = "x * %d >= greatest(%d, ceil(%s * %d / %d))" % (step, min_count, db.real("n"), support.numerator, support.denominator) %}
{% set _ = counts.append("count_if(%s and %s)" % (frequent, confident(db, "x", "a", least))) %}
{% endfor %}
{% endfor %}
select
    {{ counts | join(",\n    ") }}
from (
    -- No pair is as common as its first item is with itself.
    select segment, item1, element.value as item2, count(*) as x,
        max(count(*)) over (partition by segment, item1) as a
    from (
        select segment, items, element.value as item1
        from (
            select segment, {{ db.set_of("item") }} as items
            from {{ table("once") }} as line
            where {{ db.hash(db.text("basket", run.basket_kind)) }} % {{ step }} = 0
                and item in (select item from {{ table("items") }} as i where baskets >= {{ rarest }})
            group by segment, basket
        ) as basket
        cross join {{ db.elements("basket.items") }}
    ) as line
    cross join {{ db.elements("line.items") }}
    group by segment, item1, element.value
) as pair
join ({{ db.given_rows(sizes, {"segment": db.text_type, "n": db.bigint_type}) }}) as sized
    on sized.segment = pair.segment
where item1 <> item2
