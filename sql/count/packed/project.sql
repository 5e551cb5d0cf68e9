{% from "branches.sql" import branched, falls_to %}
-- A row: an anchor, a mask of its partners, and the number of baskets that hold just those.
-- One search of an anchor's heads finds the few with two partners, as a candidate needs.
-- The inner `translate` leaves the letters that are no partners, and the outer takes those out.
select anchor, {{ numbered("bit_or(word#) as word#", words) }}, weight
from (
    select anchor, held, weight, -ascii(unnest(string_to_array(held, null))) as partner
    from (
{% filter indent(8, true) %}
{% call(branch) branched(branches) %}
select anchor, translate(found[1], translate(found[1], letters, ''), '') as held, {{ db.integer("count(*)") }} as weight
from (
    select anchor, letters, regexp_matches(heads, two_partners, 'g') as found
    from (
        select anchor, letters, two_partners, heads
        from {{ table("heads") }}
        join {{ table("patterns") }} on anchor = -rank
        where {{ falls_to("rank", branch, branches) }}
        order by rank -- since only the latest patterns stay compiled
    ) as sorted
) as head
group by 1, 2
{% endcall %}
{% endfilter %}
    ) as merged
) as letter
join {{ table("partners") }} using (anchor, partner)
join {{ table("masks", 2) }} using (anchor, itemset_id)
group by anchor, held, weight
