-- A row: a pair that occurs. As stored, a row is an item, a count, and the items that it has that
-- count with. Most pairs are rare, so that is a small fraction of the rows.
select least(item, partner) as item1, greatest(item, partner) as item2, support_count
{% if "ranked_pairs" in run.tables %}
from (
    select item, item_id as partner, support_count
    from (
        select item_id as item, unnest(partners) as rank, support_count
        from {{ table("ranked_pairs") }}
        join {{ table("frequent_ranks") }} using (rank)
    ) as ranked
    join {{ table("frequent_ranks") }} using (rank)
) as pair
{% else %}
from (select item, unnest(partners) as partner, support_count from {{ table("packed_pairs") }}) as pair
{% endif %}
