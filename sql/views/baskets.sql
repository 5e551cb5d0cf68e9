-- A row: an item in a basket, once.
select i.segment, line.basket, i.item
from (
    select distinct basket, item_id
    from {{ subquery("prepare/coded") }} as coded
) as line
join {{ table("items") }} as i on i.item_id = line.item_id
