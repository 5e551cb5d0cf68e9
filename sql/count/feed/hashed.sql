-- A row: a line as one word, with a hash of its basket's key above the bits of its item's id.
{% set hash = db.hash("segment, basket" if run.segmented else "basket") %}
select ({{ hash }} >> {{ bits }} << {{ bits }}) | {{ db.unsigned("item_id") }} as word
from {{ subquery("prepare/coded") }} as line
{% if parts > 1 %}
where {{ hash }} % {{ parts }} = {{ part }}
{% endif %}
