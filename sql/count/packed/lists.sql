{% from "count/packed/macros.sql" import falls_to, shared_out %}
-- A row: a basket, with the ranks of its items in order, once each. NULL if it has no item.
select {{ db.integer("row_number() over ()") }} as basket_id, segment_id, ranks
from (
{% call(share) shared_out(shares) %}
{% set chunks = falls_to("(hashtext(cast(chunk as text)) & 65535)", share, shares) %}
select
    min(r.segment_id) as segment_id,
    array_agg(distinct r.rank) filter (where r.rank is not null) as ranks
from {{ subquery("prepare/lines", chunks="chunk is not null and " ~ chunks) }} as line
left join {{ table("ranks") }} as r on r.item = line.item{{ " and r.segment = line.segment" if run.segmented }}
group by {{ "line.segment, " if run.segmented }}line.basket
{% endcall %}
) as basket
