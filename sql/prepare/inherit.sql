-- A row: a line, or the same line again for an ancestor of its item.
{% set others = "line.basket" ~ ", line.segment" * run.segmented ~ ", line.value" * valued %}
{% set item = "line.item" if integers else db.text("line.item", run.item_kind) %}
select {{ others }}, {{ item }} as item
from {{ table("own_lines") }} as line
union all
select {{ others }}, a.ancestor
from (
    select * from {{ table("own_lines") }}
    where basket is not null and not {% include "prepare/excluded.sql" +%}
) as line
join {{ table("ancestors") }} as a on a.item = {{ item }}
