{% from "count/packed/macros.sql" import shared_out %}
-- A row: an item, and a matrix of what comes before it in some lists where it is the nth. A list
-- is read up to its last frequent item, which width_bucket finds by halving.
{% call(share) shared_out(shares) %}
select ranks[n] as rank, array_agg(ranks[:n - 1]) as heads
from (
    select
        list.basket_id,
        list.ranks,
        generate_series({{ 2 + share }}, width_bucket(rarest.rank, list.ranks), {{ shares }}) as n
    from {{ table("lists") }} as list
    join (
        select segment_id, max(rank) as rank from {{ table("frequent_ranks") }} group by segment_id
    ) as rarest on rarest.segment_id = list.segment_id
) as line
-- A group cannot spill to disk once it has begun, so each has a limited run of baskets.
group by 1, n, basket_id / {{ baskets }}
{% endcall %}
