{% from "branches.sql" import branched, falls_to %}
-- C2. A row: a frequent item, a count, and its partners in so many baskets, all by rank. A pair is
-- counted as one number, with the partner in the low 21 bits, which hold any code point.
{% call(branch) branched(branches) %}
select
    {{ db.integer("pair >> 21") }} as rank,
    {{ db.integer("baskets") }} as support_count,
    array_agg({{ db.integer("pair & 2097151") }}) as partners
from (
    select pair, count(*) as baskets
    from (
        select high + ascii(unnest(string_to_array(replace(heads, ',', ''), null))) as pair
        from (
            select {{ db.bigint("rank") }} << 21 as high, heads
            from {{ table("heads") }}
            where {{ falls_to("rank", branch, branches) }}
            order by rank -- so that one item's pairs stay in the processor's cache together
        ) as head
        {% if by_sorting %}
        order by pair
        {% endif %}
    ) as occurrence
    group by pair
) as counted
group by pair >> 21, baskets
{% endcall %}
