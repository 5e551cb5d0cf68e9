-- A row: a segment, with its N and the count that an itemset needs there. Without --by
-- there is one, and it is NULL.
{% set share = "baskets * %s + %s - 1" % (support.numerator, support.denominator) %}
select
    segment_id,
    segment,
    baskets,
    {{ db.bigint(db.greatest(db.quotient(share, support.denominator), min_count | string)) }} as min_count
from (
    {% if run.segmented %}
    select
        id.segment_id,
        case when sized.segment <> '' then substr(sized.segment, 2) end as segment,
        sized.baskets
    from (
        select segment, count(distinct basket) as baskets
        from {{ subquery("prepare/lines") }} as line
        where basket is not null
        group by segment
    ) as sized
    join (select distinct segment_id, segment from {{ table("codes") }}) as id
        on id.segment = sized.segment
    {% else %}
    select
        {{ db.integer("1") }} as segment_id,
        {{ db.text("nullif('', '')") }} as segment,
        {% if baskets is none %}
        (select count(distinct basket) from {{ subquery("prepare/lines") }} as line) as baskets
        {% else %}
        {{ db.bigint(baskets) }} as baskets
        {% endif %}
    {% endif %}
) as counted
