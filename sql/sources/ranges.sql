-- A row of the source, with the least and the greatest number of the range that it falls in.
-- The ranges of a column hold about as many rows each, and equal numbers share one.
select
{% for n in ranges %}
    min(number{{ n }}) over (partition by range{{ n }}) as low{{ n }},
    max(number{{ n }}) over (partition by range{{ n }}) as high{{ n }},
{% endfor %}
    ranked.*
from (
    select
{% for n, count in ranges.items() %}
{% set below = "rank() over (partition by number%d is null order by number%d) - 1" % (n, n) %}
        case when number{{ n }} is not null then
            {{ dialect.quotient("(%s) * %d" % (below, count), "count(number%d) over ()" % n) }}
        end as range{{ n }},
{% endfor %}
        numbers.*
    from (
{{ rows }}
    ) as numbers
) as ranked
