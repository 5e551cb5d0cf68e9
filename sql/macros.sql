{# The conditions that several files share. Counts are compared as integers, never as floats. #}

{% macro confident(db, support_count, antecedent_count, least) -%}
{{ db.bigint(support_count) }} * {{ least.denominator }} >= {{ db.bigint(antecedent_count) }} * {{ least.numerator }}
{%- endmacro %}

{% macro lifted(db, rule, baskets, least) -%}
{{ db.wide(rule ~ ".support_count") }} * {{ baskets }} * {{ least.denominator }} >= {{ db.wide(rule ~ ".antecedent_count") }} * {{ rule }}.consequent_count * {{ least.numerator }}
{%- endmacro %}

{# Joins item1..itemk of `row` to their values, as i1..ik. #}
{% macro decode(items, row, k) -%}
{% for n in range(1, k + 1) %}
{{ "left " if n > 1 }}join {{ items }} as i{{ n }} on i{{ n }}.item_id = {{ row }}.item{{ n }}{{ "\n" if not loop.last }}
{%- endfor %}
{%- endmacro %}

{# The numbers 1..k, as the table `place` with the column n. #}
{% macro places(k) -%}
({{ numbered("select # as n", k, " union all ") }}) as place
{%- endmacro %}

{# The column of `row` that `place` points at. #}
{% macro at_place(row, column, k) -%}
case place.n {{ numbered("when # then " ~ row ~ "." ~ column ~ "#", k, " ") }} end
{%- endmacro %}

{# A replaced view cannot change a column's type, so all of a packed copy's integers show as one. #}
{% macro widened(value, kind) -%}
{{ db.bigint(value) if kind == "integer" else value }}
{%- endmacro %}

{# The counts of pass k, with a row for each, however they are stored. #}
{% macro counts(k) -%}
{{ subquery("count/packed/unpack") if k == 2 and run.packs_pairs else table("counts", k) }}
{%- endmacro %}
