-- One row: how many masks the candidates of pass {{ k }} would be tested against, in all.
select coalesce(sum(b.masks), 0)
from {{ table("masks", k) }} as c
join (select anchor, count(*) as masks from {{ table("projected") }} group by anchor) as b
    on b.anchor = c.anchor
