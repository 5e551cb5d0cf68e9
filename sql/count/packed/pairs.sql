{% from "branches.sql" import branched, falls_to %}
-- C2. A row: a frequent item, a count, and its partners in so many baskets. With the heads in
-- order, only one item's counters are in use at a time, and they stay in the processor's cache.
{% call(branch) branched(branches) %}
select pair.item, pair.support_count, array_agg(y.item_id) as partners
from (
    select item, partner, {{ db.integer("count(*)") }} as support_count
    from (
        select item, ascii(unnest(string_to_array(replace(heads, ',', ''), null))) as partner
        from (
            select x.item_id as item, heads
            from {{ table("heads") }}
            join {{ table("frequent_ranks") }} as x using (rank)
            where {{ falls_to("rank", branch, branches) }}
            order by rank
        ) as sorted
    ) as occurrence
    group by item, partner
) as pair
join {{ table("frequent_ranks") }} as y on y.rank = pair.partner
group by pair.item, pair.support_count
{% endcall %}
