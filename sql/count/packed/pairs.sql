{% from "branches.sql" import branched, falls_to %}
-- C2. A row: a frequent item, a count, and its partners in so many baskets. With the heads in
-- order, only one item's counters are in use at a time, and they stay in the processor's cache.
select x.item_id as item, support_count, partners
from (
{% call(branch) branched(branches) %}
select pair.rank, pair.support_count, array_agg(y.item_id) as partners
from (
    select rank, letter, {{ db.integer("count(*)") }} as support_count
    from (
        select rank, unnest(string_to_array(replace(heads, ',', ''), null)) as letter
        from (select * from {{ table("heads") }} where {{ falls_to("rank", branch, branches) }} order by rank) as sorted
    ) as occurrence
    group by rank, letter
) as pair
join {{ table("frequent_ranks") }} as y on y.rank = ascii(pair.letter)
group by pair.rank, pair.support_count
{% endcall %}
) as gathered
join {{ table("frequent_ranks") }} as x using (rank)
