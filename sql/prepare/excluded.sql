{{ db.matches(db.text("item", run.item_kind), settings.exclude, settings.exclude_like) }}
