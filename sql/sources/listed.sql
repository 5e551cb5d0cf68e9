{# An expression: the items in a column of text, which may be a list as JSON, Python or psql spell it. #}
{% set quoted = "\"(?:[^\"\\\\]|\\\\[\"''\\\\])*\"|''(?:[^''\\\\]|\\\\[\"''\\\\])*''" %}
{% set word = "[-+]?[0-9][^ ,()\\[\\]''\"]*|\\pL[^,()\\[\\]''\"]*" %}
{% set bare = "[^ ,{}''\"\\\\][^ ,{}\"\\\\]*" %}
{% macro several(item) %} *(?:(?:{{ item }})(?: *, *(?:{{ item }}))*,?)? *{% endmacro %}
case
    when substr({{ text }}, 1, 1) not in ('[', '{', '(', 'f', 's') then {{ plain }}
    -- Such as `[promo] milk` or `(new) tea`.
    when not (
        substr({{ text }}, 1, 2) in ('["', '[''', '[[', '[{', '(''', '("')
        or {{ text }} = 'set()' or {{ text }} like 'frozenset(%)'
        or {{ text }} like {{ "'{%}'" }}
        or ({{ text }} like '[%]' and ({{ text }} not like '%]%]' or {{ text }} like '%"%"%'))
        or ({{ text }} like '(%,%)' and {{ text }} not like '%)%)')
    ) then {{ plain }}
{% if dialect.name == "duckdb" %}
    when {{ text }} like '[%' and json_valid({{ text }}) then {{ dialect.json_array(text) }}
{% set list = "regexp_replace(" ~ text ~ ", '^(?:frozen)?set\\((.*)\\)$', '\\1')" %}
    when regexp_full_match(
        {{ list }},
        '|[\[(]{{ several(quoted ~ "|" ~ word) }}[\])]|\{{ "{" }}{{ several(quoted ~ "|" ~ bare) }}\}'
    ) then [
        case
            when piece[1] in ('"', '''') then regexp_replace(piece[2:-2], '\\(.)', '\1', 'g')
            when trim(piece) not in ('NULL', 'None', 'nan') then piece
        end
        for piece in regexp_extract_all({{ list }}[2:-2], '{{ quoted }}|[^, ][^,]*')
    ]
{% else %}
    when {{ text }} like '[%]' and {{ text }} not like '[''%' then {{ dialect.json_array(text) }}
{% endif %}
    else {{ fault }}
end
