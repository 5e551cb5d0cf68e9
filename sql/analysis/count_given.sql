-- A row: one of the given itemsets, and the number of baskets that hold it. Its rarest item is
-- the first, and it is padded with 0.
select wanted.place, count(*) as support_count
from (
    select {{ db.set_of("item_id") }} as items
    from {{ subquery("analysis/lines", ids=ids) }} as line
    group by {{ "segment, " if run.segmented }}basket
) as basket
cross join {{ db.elements("basket.items") }}
join ({{ db.given_rows(given, types) }}) as wanted on wanted.item1 = element.value
where 1 = 1
{% for n in range(2, k + 1) %}
    and (wanted.item{{ n }} = 0 or {{ db.holds("basket.items", "wanted.item%d" % n) }})
{% endfor %}
group by wanted.place
