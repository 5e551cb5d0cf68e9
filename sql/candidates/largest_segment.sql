-- One row: the segment with the most itemsets in L{{ k }}, with its N and its minimum count.
select i.segment, i.baskets, i.min_count
from {{ table("l", k) }} as l
join {{ table("items") }} as i on i.item_id = l.item1
group by i.segment, i.baskets, i.min_count
order by count(*) desc
limit 1
