{# One value, which a live run has at hand and writes as a number. #}
{% if fact == "min_count" %}
select min_count from {{ table("segments") }}
{% elif fact == "item_ids" %}
select count(*) from {{ table("codes") }}
{% elif fact == "last_id" %}
select max(itemset_id) from {{ table("l", run.passes | length) }}
{% elif fact == "id_stride" %}
select {{ db.bigint("substr('10000000000', 1, 1 + %s)" % db.length(db.text("max(itemset_id)"))) }} from {{ table("itemsets") }}
{% elif fact == "joins" %}
select next_joined from {{ table("passes") }} where k = {{ run.passes | length }}
{% endif %}
