{% from "branches.sql" import falls_to, branched %}
-- A row: an item, and the number of baskets that hold it.
{% if not repeats %}
select item_id as itemset_id, {{ db.integer("line_count") }} as support_count
from {{ table("codes") }}
where fate = 'kept' and line_count > 0
{% else %}
select r.item_id as itemset_id, {{ db.integer("sum(counted.baskets)") }} as support_count
from (
{% call(branch) branched(branches) %}
select rank, count(*) as baskets
from (
    select unnest(ranks) as rank from {{ table("lists") }} where {{ falls_to("basket_id", branch, branches) }}
) as line
group by rank
{% endcall %}
) as counted
join {{ table("ranks") }} as r on r.rank = counted.rank
group by r.item_id
{% endif %}
