-- A row: a segment of the copy, and its number of baskets.
select {{ "case when segment <> '' then substr(segment, 2) end" if run.segmented else "null" }}, count(distinct basket)
from {{ subquery("prepare/lines") }} as line
where basket is not null
{% if run.segmented %}
group by segment
{% endif %}
