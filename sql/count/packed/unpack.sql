-- A row: a pair that occurs. As stored, a row is an item, a count, and the items that it has that
-- count with. Most pairs are rare, so that is a small fraction of the rows.
select least(item, partner) as item1, greatest(item, partner) as item2, support_count
{% if "ranked_pairs" in run.tables %}
from (
    select x.item_id as item, y.item_id as partner, support_count
    from (select rank, unnest(partners) as partner, support_count from {{ table("ranked_pairs") }}) as ranked
    join {{ table("frequent_ranks") }} as x on x.rank = ranked.rank
    join {{ table("frequent_ranks") }} as y on y.rank = ranked.partner
) as pair
{% else %}
from (select item, unnest(partners) as partner, support_count from {{ table("packed_pairs") }}) as pair
{% endif %}
