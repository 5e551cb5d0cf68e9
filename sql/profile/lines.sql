-- A row: an item in a basket, once.
select distinct
    {{ "segment" if run.segmented else "''" }} as segment,
    basket,
    {{ db.text("item", run.item_kind) }} as item
from {{ subquery("prepare/lines") }} as line
where basket is not null and item is not null and not {% include "prepare/excluded.sql" +%}
