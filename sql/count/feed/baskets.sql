-- One row: the number of baskets in a part of the lines.
{% set key = "segment, basket" if run.segmented else "basket" %}
select count(*)
from (
    select distinct {{ key }}
    from {{ subquery("prepare/lines") }} as line
    where basket is not null{{ " and %s %% %d = %d" % (db.hash(key), parts, part) if parts > 1 }}
) as basket
