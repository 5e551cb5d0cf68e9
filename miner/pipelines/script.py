"""The job as one SQL script. It builds new tables aside, and then puts them in place of the old."""

import textwrap
from collections.abc import Iterator
from dataclasses import replace
from importlib.metadata import version
from typing import Any

from miner.errors import InputError
from miner.mining.finish import without_passes
from miner.pipelines.clients import CLIENTS, Client
from miner.pipelines.plan import Plan
from miner.pipelines.request import Request
from miner.settings.exporting import SCRIPT_DIALECTS
from miner.settings.options import parsed
from miner.settings.values import one_of, text
from miner.sources.command import command
from miner.store.views import PASSES_ALWAYS_SHOWN, View
from miner.templates import comment, render


def export_sql(
    source: str | None = None,
    *,
    dialect: str,
    name: str | None = None,
    schema: str | None = None,
    **options: Any,
) -> str:
    """The whole job as a script for a database's own client. It connects to nothing.

    The options are those of `mine` that SQL alone can honour, and `max_len` is needed.
    """
    client = CLIENTS[parsed("dialect", one_of(*SCRIPT_DIALECTS), dialect)]()
    request = Request.of(source, name, options)
    schema = None if schema is None else parsed("schema", text, schema)
    _check_schema(client, request, schema)
    given = {"dialect": dialect, "name": name, "schema": schema, **options}
    given = {
        option: value for option, value in given.items() if value is not None and value is not False
    }
    return str(Script(client, request, schema, command("export sql", source, given)))


def _check_schema(client: Client, request: Request, schema: str | None) -> None:
    if schema is not None and not client.has_schemas:
        raise InputError(f"A script for {client.name} cannot honour --schema.")
    may_be_elsewhere = request.table is None or len(request.table) > 1
    if schema is None and client.grants_are_schema_wide and may_be_elsewhere:
        raise InputError(
            "Whoever can read the schema that the script runs in could read its copy of the "
            "baskets, and the source may be in another. Say where the run goes, with --schema."
        )


class Script:
    def __init__(self, client: Client, request: Request, schema: str | None, asked: str) -> None:
        self.client, self.name, self.schema, self.asked = client, request.name, schema, asked
        self.prefix = f"miner_script_{self.name}__"
        self.plan = plan = Plan(request, client, self._new, self._relation, {})
        record = plan.record
        if request.settings.keep == "results":
            record = replace(record, contents=without_passes(record.contents))
        self.kept = record.contents.tables
        # Where a view follows its tables through a rename, it is made before it.
        self.views = plan.views(self._new if client.views_follow_renames else self._final, record)

    def _relation(self, parts: list[str]) -> str:
        return ".".join(map(self.client.quote, parts))

    def _qualified(self, name: str) -> str:
        return name if self.schema is None else f"{self.client.quote(self.schema)}.{name}"

    def _final(self, part: str) -> str:
        return self._qualified(self.prefix + part)

    def _new(self, part: str) -> str:
        return self._final(f"new_{part}")

    def __str__(self) -> str:
        client, atomic = self.client, self.client.transactional_ddl
        blocks = [
            ["begin"] * atomic + [*client.session, *client.tuning],
            [self._labelled("check the names", client.stop(self._clash()))],
            *self._build(),
            [self._labelled("check the result", client.stop(self.plan.failure()))],
            *self._publish(),
            ["commit"] * atomic,
        ]
        texts = ("".join(f"{statement};\n" for statement in block) for block in blocks if block)
        return "\n".join([self._header(), *texts])

    def _header(self) -> str:
        client, views = self.client, ", ".join(view.named(self.name) for view in self.views)
        safety = "It is one transaction." if client.transactional_ddl else ""
        paragraphs = [
            f"Written by sqlminer {version('sqlminer')}, from: {self.asked}",
            "It reads the source once, into a copy of its keys and items that "
            + ("stays." if "lines" in self.kept else "it drops at the end."),
            f"Run it so that the first error stops it: {client.command}",
            f"It makes or replaces these views: {views}.",
            f"It drops only tables named {self.prefix}*, and those of its last result only once "
            f"the new one is complete. {safety}",
        ]
        filled = (textwrap.fill(each, 97, break_on_hyphens=False) for each in paragraphs)
        lines = ("\n".join(f"-- {line}" for line in each.splitlines()) for each in filled)
        return "\n--\n".join(lines) + "\n"

    def _labelled(self, step: str, statement: str) -> str:
        return f"{comment(self.name, step).rstrip()}\n{statement}"

    def _clash(self) -> str:
        passes = max(len(self.plan.contents.passes), PASSES_ALWAYS_SHOWN)
        return render(
            "pipelines/clash",
            db=self.client,
            schema=self.schema,
            views=[view.named(self.name) for view in self.views],
            prefix=self.prefix,
            higher=[View(family, passes + 1).named(self.name) for family in ("l", "c", "pruned")],
        )

    def _build(self) -> Iterator[list[str]]:
        client = self.client
        for step in self.plan.steps:
            table, name = step.table, self._new(step.table.name)
            if step.select is None:
                yield [f"drop table {name}"]
                continue
            left = [] if client.transactional_ddl else [f"drop table if exists {name}"]
            create = self._labelled(step.name, f"{client.creation(name, table)} as\n{step.select}")
            yield [*left, create, *client.readying(name, table)]

    def _publish(self) -> Iterator[list[str]]:
        client, made = self.client, self.plan.contents.tables
        tables = {step.table.name: step.table for step in self.plan.steps if step.select}
        # All the old tables go before any new one comes, so that no view reads some of each.
        swap = [f"drop table if exists {self._final(part)}" for part in made]
        for part in made:
            if part in self.kept:
                swap += client.renaming(self._new(part), self._final(part), tables[part])
            else:
                swap.append(f"drop table {self._new(part)}")
        swap[0] = self._labelled("publish", swap[0])

        private = [self._final(part) for part in self.kept if not tables[part].shared]
        views = []
        for view, select in self.views.items():
            name = view.named(self.name)
            *before, create = client.view(self._qualified(name), select)
            views.append([*before, self._labelled(f"publish: {name}", create)])
            private += [self._qualified(name)] * view.family.has_baskets
        yield from [*views, swap] if client.views_follow_renames else [swap, *views]
        yield client.privacy(private)
