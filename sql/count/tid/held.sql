-- R{{ k }}, from AprioriTid's C-bar({{ k }}). A row: a basket, and a candidate that it holds.
select basket.basket_id, held.itemset_id
from {{ table("held", k) }} as held
{{ db.join_in_order }} {{ table("tids") }} as basket on basket.tid = held.tid
