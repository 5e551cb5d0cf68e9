-- A row: an item, and an ancestor of it at any distance.
{% set kind = "integer" if integers else "text" %}
select {{ db.exact("item", kind) }} as item, {{ db.exact("ancestor", kind) }} as ancestor
from {{ table("loaded_ancestors") }}
