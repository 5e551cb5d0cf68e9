-- A row: an anchor, and regular expressions for a stretch of a head from one of its partners to
-- another, and for the letters that are not its partners.
select anchor, format('[%1$s][^,]*[%1$s]', letters) as two_partners, format('[^%s]+', letters) as others
from (
    select anchor, string_agg(letter, '') as letters
    from {{ table("partners") }}
    join {{ table("frequent_ranks") }} on rank = -partner
    group by anchor
) as spelt
