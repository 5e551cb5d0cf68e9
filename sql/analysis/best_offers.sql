-- A row: an item that an antecedent offers, by the best of its rules.
select antecedent_id, item_id, min(offer_id) as offer_id
from {{ table("offers") }}
group by antecedent_id, item_id
