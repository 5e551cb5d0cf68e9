{% from "branches.sql" import branched, falls_to %}
-- C2. A row: a frequent item, a count, and its partners in so many baskets. With the heads in
-- order, only one item's counters are in use at a time, and they stay in the processor's cache.
select x.item_id as item, support_count, partners
from (
{% call(branch) branched(branches) %}
{# A pair is one number, which hashes faster than two. A rank has 21 bits. #}
select pair >> 21 as rank, support_count, array_agg(y.item_id) as partners
from (
    select pair, {{ db.integer("count(*)") }} as support_count
    from (
        select high + ascii(unnest(string_to_array(replace(heads, ',', ''), null))) as pair
        from (
            select {{ db.bigint("rank") }} << 21 as high, heads
            from {{ table("heads") }}
            where {{ falls_to("rank", branch, branches) }}
            order by rank
        ) as sorted
    ) as occurrence
    group by pair
) as counted
join {{ table("frequent_ranks") }} as y on y.rank = pair & ((1 << 21) - 1)
group by 1, 2
{% endcall %}
) as gathered
join {{ table("frequent_ranks") }} as x using (rank)
