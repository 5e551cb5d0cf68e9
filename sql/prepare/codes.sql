-- A row: an item of a segment. Ids follow the items' own order, so that item1 < item2 < ...
-- holds for ids and values alike. The row for NULL, and those left out, only feed the summary.
{% set key = "segment, item" if run.segmented else "item" %}
select
    {{ db.integer("row_number() over (order by " ~ key.replace("item", "item is null, item") ~ ")") }} as item_id,
    {{ db.integer("dense_rank() over (order by segment)" if run.segmented else "1") }} as segment_id,
    {{ key }},
    case when item is null then 'missing' when {% include "prepare/excluded.sql" +%} then 'excluded' else 'kept' end as fate,
    {% if db.packs_lines %}
    {{ db.bigint("sum(keyed)") }} as line_count,
    {{ db.bigint("sum(keyless)") }} as keyless_count
from {{ subquery("prepare/tallies", branches=branches) }} as tally
    {% else %}
    count(basket) as line_count,
    count(*) - count(basket) as keyless_count
from {{ subquery("prepare/lines") }} as line
    {% endif %}
group by {{ key }}
