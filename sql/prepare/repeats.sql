-- One row: how many lines repeat an item of their basket.
select coalesce(sum(n - 1), 0)
from (
    select count(*) as n
    from {{ table("own_lines") }}
    where basket is not null and item is not null and not {% include "prepare/excluded.sql" +%}
    group by {{ "segment, " if run.segmented }}basket, item
) as grouped
