-- A row: an anchor, its partners' letters, and a regular expression for a stretch of a head from
-- one of them to another. The commonest come first, where a search of the letters soonest ends.
select anchor, letters, format('[%1$s][^,]*[%1$s]', letters) as two_partners
from (
    select anchor, string_agg(letter, '' order by rank) as letters
    from {{ table("partners") }}
    join {{ table("frequent_ranks") }} on rank = -partner
    group by anchor
) as spelt
