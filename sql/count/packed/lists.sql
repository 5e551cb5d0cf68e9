{% from "branches.sql" import branched, chunk_falls_to %}
-- A row: a basket, with the ranks of its items in order, once each, and the same as letters.
-- Both are NULL if it has no item.
{% set key = "segment, basket" if run.segmented else "basket" %}
select {{ db.integer("row_number() over ()") }} as basket_id, segment_id, ranks, letters
from (
{% call(branch) branched(branches) %}
select
    {{ "min(segment_id)" if run.segmented else "1" }} as segment_id,
    array_agg(rank) filter (where rank is not null) as ranks,
    string_agg(letter, '') as letters
from (
    select distinct on ({{ key }}, rank) {{ key }}, {{ "segment_id, " if run.segmented }}rank, letter
    from (
        select {{ "unnest(segments) as segment, " if run.segmented }}unnest(baskets) as basket, unnest(items) as item
        {# With the chunks in order, the sort has little to move. #}
        from (select * from {{ table("lines") }} where {{ chunk_falls_to(branch, branches) }} order by chunk) as chunk
    ) as line
    left join {{ table("ranks") }} using ({{ "segment, " if run.segmented }}item)
    order by {{ key }}, rank
) as sorted
group by {{ key }}
{% endcall %}
) as basket
