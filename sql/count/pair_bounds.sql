-- One row: the least and the most pairs that can occur, from the sizes of the baskets.
select coalesce(max(pairs), 0), coalesce(sum(pairs), 0)
from (
    select {{ db.quotient("count(*) * (count(*) - 1)", 2) }} as pairs
    from {{ subquery("count/frequent_lines") }} as line
    group by basket_id
) as basket
