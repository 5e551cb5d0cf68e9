-- A row: a column of the sampled rows, with what hints at its use.
{% set digits = "case when value like '-%' then substr(value, 2) else value end" %}
select
    count(value),
    count(distinct value),
    min_by(value, n) filter (where value is not null),
    bool_and(lower(value) in ({{ yes_or_no }})),
    bool_and(value <> '-' and ltrim({{ digits }}, '0123456789') = ''),
    2 * count_if(value like '%,%' or value like '%;%' or value like '%|%') > count(value),
    bool_or(value in ({{ names }}))
from (
    select
        row_number() over () as n,
        {# Trino's array constructor takes at most 254 values. #}
        {% for some in cells | batch(250) %}
        {{ "|| " if not loop.first }}array[{{ some | join(", ") }}]
        {% endfor %}
        as cells
    from {{ sample }} as sampled
) as packed
cross join unnest(cells) with ordinality as cell (value, place)
group by place
order by place
