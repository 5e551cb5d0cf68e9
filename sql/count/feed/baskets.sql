-- One row: the number of baskets.
select count(*)
from (
    select distinct {{ "segment, " if run.segmented }}basket
    from {{ subquery("prepare/lines") }} as line
    where basket is not null
) as basket
