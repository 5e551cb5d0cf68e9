{# A row: a line, as the steps before this one have made it. #}
{{ source }}
