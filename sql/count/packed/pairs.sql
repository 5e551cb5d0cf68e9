{% from "branches.sql" import branched, falls_to %}
-- C2. A row: a frequent item, a count, and the letters of its partners in so many baskets. With the
-- heads in order, only one item's counters are in use at a time, and stay in the processor's cache.
{% call(branch) branched(branches) %}
select rank, {{ db.integer("baskets") }} as support_count, string_agg(letter, '') as partners
from (
    select rank, letter, count(*) as baskets
    from (
        select rank, unnest(string_to_array(replace(heads, ',', ''), null)) as letter
        from (select * from {{ table("heads") }} where {{ falls_to("rank", branch, branches) }} order by rank) as sorted
    ) as occurrence
    group by rank, letter
) as pair
group by rank, baskets
{% endcall %}
