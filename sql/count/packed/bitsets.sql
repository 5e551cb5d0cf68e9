{% from "branches.sql" import falls_to, branched %}
-- A row: an item that is still in play, a block of baskets, and a bit for each that holds it.
{% call(branch) branched(branches) %}
select r.item_id, line.block, bit_or(set_bit(cast(0 as bit({{ width }})), line.place, 1)) as bits
from (
    select basket_id / {{ width }} as block, basket_id % {{ width }} as place, unnest(ranks) as rank
    from {{ table("lists") }}
    where {{ falls_to("basket_id / %d" % width, branch, branches) }}
) as line
join {{ table("frequent_ranks") }} as r on r.rank = line.rank
{% if k > 2 %}
where r.item_id in (select unnest(array[{{ numbered("item#", k) }}]) from {{ table("c", k) }})
{% endif %}
group by r.item_id, line.block
{% endcall %}
