{# Passes in SQL where the copy is packed in arrays. To read: ranks, lists, items; heads, pairs;
   bitsets, count. #}

{# A SELECT once for each share of the work. The server runs the branches side by side, which it
   would not do within one that gathers arrays. #}
{% macro shared_out(shares) -%}
{% for share in range(shares) %}
(
{{ caller(share) | trim | indent(4, true) }}
){{ "\nunion all" if not loop.last }}
{% endfor %}
{%- endmacro %}

{# Whether a number falls to a share. The planner would take `=` to keep one row in 200. #}
{% macro falls_to(number, share, shares) -%}
({{ number }} + {{ share }}) % {{ shares }} < 1
{%- endmacro %}
