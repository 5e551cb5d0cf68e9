{% from "branches.sql" import branched, falls_to %}
-- A row: an item, and the letters that come before it in some lists, with commas between the
-- lists. A list is read up to its last frequent item, which width_bucket finds by halving.
{% call(branch) branched(branches) %}
select ranks[n + 1] as rank, string_agg(left(letters, n), ',') as heads
from (
    select basket_id, ranks, letters, generate_series(1, width_bucket(rarest.rank, ranks) - 1) as n
    from {{ table("lists") }}
    join (
        select segment_id, max(rank) as rank from {{ table("frequent_ranks") }} group by segment_id
    ) as rarest using (segment_id)
    where {{ falls_to("basket_id", branch, branches) }}
) as line
{# A group cannot spill to disk once it has begun, so each has a limited run of baskets. #}
group by 1{{ ", basket_id / %d" % baskets if baskets < run.baskets }}
{% endcall %}
