{% from "count/packed/macros.sql" import falls_to, shared_out %}
-- A row: an item, and the number of baskets that hold it.
{% if not repeats %}
select item_id as itemset_id, {{ db.integer("line_count") }} as support_count
from {{ table("codes") }}
where fate = 'kept' and line_count > 0
{% else %}
select r.item_id as itemset_id, {{ db.integer("sum(counted.baskets)") }} as support_count
from (
{% call(share) shared_out(shares) %}
select rank, count(*) as baskets
from (
    select unnest(ranks) as rank from {{ table("lists") }} where {{ falls_to("basket_id", share, shares) }}
) as line
group by rank
{% endcall %}
) as counted
join {{ table("ranks") }} as r on r.rank = counted.rank
group by r.item_id
{% endif %}
