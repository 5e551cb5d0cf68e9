"""Rows that are stored under a name of the user's choice, and outlive the run that gave them.

As with a run, the name is a view on a table that never changes. So it is replaced in one step on
every engine, its grants stay, and what it reads shows whether the miner made it.
"""

from contextlib import suppress
from hashlib import sha256
from secrets import token_hex

from miner.engines import Engine, Table
from miner.errors import BusyError, InputError, MinerError
from miner.settings.options import parsed
from miner.settings.values import run_name
from miner.store.catalogue import Catalogue
from miner.store.slot import CLAIM_SECONDS
from miner.store.views import view_of


def _prefix(name: str) -> str:
    return f"miner_output_{sha256(name.encode(errors='replace')).hexdigest()[:10]}_"


def has_output(engine: Engine, name: str) -> bool:
    return bool(engine.objects(_prefix(name.lower())))


def drop_output(engine: Engine, name: str) -> bool:
    """Says whether there was one of that name."""
    found = has_output(engine, name)
    if found:
        Output(engine, name).drop()
    return found


class Output:
    def __init__(self, engine: Engine, name: str) -> None:
        """Claims the name until the connection closes, and refuses one that is not free."""
        self.engine = engine
        self.name = name = parsed("into", run_name, name)
        self.view = engine.qualified(name)
        self._prefix = _prefix(name)
        if "." in name:
            raise InputError(f"--into {name}: give a bare name. It goes in the run's schema.")
        runs = {record.name for record in Catalogue(engine).records()}
        if name.startswith("miner_") or name in runs or any(view_of(run, name) for run in runs):
            raise InputError(f"The name {name} is kept for a run's objects. Choose another --into.")
        if not engine.claim(self._prefix, CLAIM_SECONDS):
            raise InputError(f"{name} is being written by another session. Wait for it to end.")
        self._definition()

    def _definition(self) -> str:
        """That of the view, or nothing if there is none yet."""
        found = self.engine.objects(self.name)
        if self.name in found and self._prefix not in (found[self.name] or ""):
            raise InputError(
                f"{self.name} exists, and the miner did not make it. Choose another --into."
            )
        return found.get(self.name) or ""

    def replace(self, select: str) -> None:
        engine, table = self.engine, Table(self._prefix + token_hex(4), keys=["basket"])
        before = ""
        try:
            engine.create(table, select)
            self._check_types(table)
            with engine.swap():
                before = self._definition()  # the name may have been taken meanwhile
                shown = f"select * from {engine.in_view(table.name)}"
                engine.point_view(self.name, shown, shared=False)
        except BusyError:
            raise BusyError(
                f"Another session has {self.name} open. Try again when that has ended."
            ) from None
        finally:
            with suppress(MinerError):  # what cannot go now goes the next time
                # Without a lock, a table that was never shown may be another session's next.
                self._sweep(None if engine.has_locks else f"{table.name} {before}")

    def _check_types(self, table: Table) -> None:
        engine = self.engine
        for user, _ in engine.dependents([self.name]):
            new = f"select basket, item from {engine.qualified(table.name)}"
            if engine.must_recreate(self.name, "basket, item", new):
                raise InputError(
                    f"The keys or items of {self.name} would change type, and {user} depends on it."
                )

    def drop(self) -> None:
        for user, _ in self.engine.dependents([self.name]):
            raise InputError(f"{self.name} cannot be dropped, since {user} depends on it.")
        with self.engine.swap():
            self.engine.drop("view", self.name)
        self._sweep()

    def _sweep(self, only: str | None = None) -> None:
        """Drops the tables that the view does not show; with `only`, those that this text names."""
        shown = self.engine.objects(self.name).get(self.name) or ""
        for table, definition in self.engine.objects(self._prefix).items():
            if definition is None and table not in shown and (only is None or table in only):
                with self.engine.swap():
                    self.engine.drop("table", table)
