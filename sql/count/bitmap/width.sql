-- One row: how many words the longest list of partners needs, at 63 bits each.
select {{ db.quotient("max(place)", 63) }} + 1 from {{ table("partners") }}
