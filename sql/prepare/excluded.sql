{# A condition on a line: --exclude or --exclude-like names its item. #}
{{ db.matches(db.text("item", run.item_kind), settings.exclude, settings.exclude_like) }}
