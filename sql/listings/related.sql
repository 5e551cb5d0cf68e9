{% from "listings/macros.sql" import named, in_segments, ordered with context %}
-- A row: an item and one of its top partners.
{% set rows %}
select *
from {{ view("related") }} as r
where {{ db.quote("rank") }} <= {{ wanted.top }}
{{ in_segments() -}}
{% if item is not none %}
    and {{ named(item) }}
{% endif %}
{% endset %}
{{ ordered(rows, "segment is null, segment, item, " ~ db.quote("rank")) }}
