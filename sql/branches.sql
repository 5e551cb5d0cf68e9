{# A SELECT once for each branch of the work. The server runs the branches side by side, which it
   would not do within one that gathers arrays. #}
{% macro branched(branches) -%}
{% for branch in range(branches) %}
(
{{ caller(branch) | trim | indent(4, true) }}
){{ "\nunion all" if not loop.last }}
{% endfor %}
{%- endmacro %}

{# Whether a number falls to a branch. The planner would take `=` to keep one row in 200. #}
{% macro falls_to(number, branch, branches) -%}
({{ number }} + {{ branch }}) % {{ branches }} < 1
{%- endmacro %}

{# The same for a row of a packed copy, whose chunk may be of any type. No branch gets NULL. #}
{% macro chunk_falls_to(branch, branches) -%}
{{ falls_to("(hashtext(cast(chunk as text)) & 65535)", branch, branches) }}
{%- endmacro %}
