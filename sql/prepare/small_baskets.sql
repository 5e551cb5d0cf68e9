-- A row: a line of a basket that is not too large.
select line.*
from {{ table("all_lines") }} as line
left join {{ table("large_baskets") }} as large
    on large.basket = line.basket{{ " and large.segment = line.segment" if run.segmented }}
where large.basket is null
