-- A row of the source, with the least and the greatest number of the range that it falls in.
-- The ranges of a column hold about as many rows each, and equal numbers share one.
{# FIRST_VALUE, since MIN over a window takes quadratic time on some engines. #}
select
{% for n in ranges %}
    first_value(number{{ n }}) over (partition by range{{ n }} order by number{{ n }}) as low{{ n }},
    first_value(number{{ n }}) over (partition by range{{ n }} order by number{{ n }} desc) as high{{ n }},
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
