-- One row: why this result must not replace the last, or NULL.
{% macro none_in(rows) -%}
not exists (select 1 from {{ rows }})
{%- endmacro %}
select case
    when {{ none_in(table("codes") ~ " where line_count > 0") }}
        then 'There are no baskets to mine.'
    when exists (select 1 from {{ table("items") }} where {{ db.length(db.text("item", "unknown")) }} > {{ longest_item }})
        then 'An item is over {{ longest_item }} characters long.'
    {% if db.ignores_case("item") %}
    when (select {{ db.ignores_case("item") }} or {{ db.ignores_case("basket") }} from {{ table("lines") }} limit 1)
        then 'The key or the item is of a type that ignores case. Cast it to text with --query.'
    {% endif %}
    {% if settings.fail_if_empty %}
    when {{ none_in(table("itemsets") if settings.no_rules else subquery("rules/all") ~ " as r") }}
        then 'The result is empty and --fail-if-empty is set.'
    {% endif %}
end as reason
