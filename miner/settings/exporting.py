"""What a script or dbt models can be asked for."""

SCRIPT_DIALECTS = ("duckdb", "postgresql", "mysql", "mariadb", "sqlite", "trino")
DBT_DIALECTS = ("duckdb", "postgresql")

# The options of `mine` that SQL alone can honour. Any other is refused, a new one included.
EXPORTED = (
    *("query", "basket", "item", "where", "exclude", "exclude_like", "max_basket_size"),
    *("by", "value", "labels", "min_support", "min_count", "min_confidence", "min_lift"),
    *("max_len", "max_consequent", "no_rules", "fail_if_empty"),
    *("antecedent", "antecedent_like", "consequent", "consequent_like"),
)
