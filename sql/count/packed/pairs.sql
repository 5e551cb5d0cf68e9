{% from "count/packed/macros.sql" import falls_to, shared_out %}
-- C2. A row: a frequent item, a count, and its partners in so many baskets. With the heads in
-- order, only one item's counters are in use at a time, and they stay in the processor's cache.
{% call(share) shared_out(shares) %}
select x.item_id as item, pair.support_count, array_agg(y.item_id) as partners
from (
    select rank, partner, {{ db.integer("count(*)") }} as support_count
    from (
        select rank, unnest(heads) as partner
        from (select * from {{ table("heads") }} where {{ falls_to("rank", share, shares) }} order by rank) as sorted
    ) as occurrence
    group by rank, partner
) as pair
join {{ table("frequent_ranks") }} as x on x.rank = pair.rank
join {{ table("frequent_ranks") }} as y on y.rank = pair.partner
group by x.item_id, pair.support_count
{% endcall %}
