"""Everything under one run name: the result in place, and the runs that would replace it.

This is the only place that drops anything but a run's own scratch tables.
"""

import time
from collections.abc import Callable, Iterable
from contextlib import suppress
from datetime import timedelta

from miner.engines import Engine
from miner.errors import BusyError, DatabaseError, InputError, MinerError
from miner.store.catalogue import Catalogue, Record, now
from miner.store.journal import JOURNAL
from miner.store.views import View, Views, view_of, views_of, views_up_to

CLAIM_SECONDS = 2  # a server takes a moment to notice that a killed run has gone
SWAP_TRIES, SWAP_PAUSE = 8, 0.75
LONGEST_RUN = timedelta(days=2)  # without locks, only its age shows that a run was killed


class Slot:
    def __init__(self, engine: Engine, name: str) -> None:
        """Claims the name until the connection closes."""
        if not engine.claim(name, CLAIM_SECONDS):
            raise InputError(
                f"The run {name!r} is being mined by another session. "
                "Wait for it to end, or choose another --name."
            )
        self.engine = engine
        self.name = name
        self.catalogue = Catalogue(engine)

    def records(self) -> list[Record]:
        return self.catalogue.records(self.name)

    def _owners(self, records: list[Record]) -> dict[View, Record | None]:
        """What has the name of one of the views, and the run that it shows. None: not ours."""
        return {
            view: next((record for record in records if record.prefix in (sql or "")), None)
            for name, sql in self.engine.objects(f"{self.name}_").items()
            if (view := view_of(self.name, name))
        }

    def _views(self, records: list[Record]) -> dict[View, Record]:
        return {view: owner for view, owner in self._owners(records).items() if owner}

    def _tables(self, record: Record) -> list[str]:
        return [name for name, sql in self.engine.objects(record.prefix).items() if sql is None]

    def _may_be_alive(self, record: Record) -> bool:
        """Whether another session could be mining it, which a lock would rule out."""
        recent = record.started_at > now(-LONGEST_RUN)
        return not self.engine.has_locks and record.status == "running" and recent

    # Before mining

    def check_free(self) -> None:
        """Refuses a name whose views would collide, or whose last result could not be replaced."""
        everything = self.catalogue.records()
        for other in {record.name for record in everything} - {self.name}:
            for view in views_up_to(2):
                if view_of(other, view.named(self.name)):
                    raise self._collision(view, f"would also be a view of the run {other!r}")
        records = [record for record in everything if record.name == self.name]
        views = self._own_views(records)
        tables = [table for record in records for table in self._tables(record)]
        self._check_dependents(tables, views, "replaced")

    def _own_views(self, records: list[Record]) -> list[View]:
        owners = self._owners(records)
        for view in sorted(view for view, owner in owners.items() if owner is None):
            raise self._collision(view, "exists, and the miner did not make it")
        return list(owners)

    def _collision(self, view: View, reason: str) -> InputError:
        return InputError(f"{view.named(self.name)} {reason}. Choose another --name.")

    def take_over(self, record: Record) -> None:
        """Readies a run to be resumed."""
        if not self.engine.has_locks:
            if self.engine.is_writing(record.prefix):
                raise InputError(
                    f"A statement of the run {self.name!r} is still running. Wait for it to end."
                )
            self.catalogue.append(record)  # as running, so that other sessions leave it alone
        self.tidy(record)

    def check_types(self, lines: str) -> None:
        """Refuses a change in the type of items or keys that the user's views would block."""
        views = sorted(self._views(self.records()))
        for column in ("item", "basket"):
            typed = [view for view in views if getattr(view.family, f"has_{column}s")]
            sample = View("baskets")
            if sample in views and self.engine.must_recreate(
                sample.named(self.name), column, f"select {column} from {lines} as line"
            ):
                names = [view.named(self.name) for view in typed]
                self._check_dependents(names, views, f"given another type of {column}")

    def _check_dependents(self, names: list[str], ours: Iterable[View], fate: str) -> None:
        own = {view.named(self.name) for view in ours}
        found = self.engine.dependents(names) if names else []
        if blockers := sorted(f"{user} (on {used})" for user, used in found if user not in own):
            raise InputError(
                f"The run {self.name!r} cannot be {fate}, since this depends on it: "
                f"{', '.join(blockers)}. The miner never cascades; drop or change that first."
            )

    # After mining

    def publish(self, record: Record) -> None:
        """Points the views at a complete run, or the partial views at a stopped one."""
        records = self.records()
        others = [other for other in records if other.run_id != record.run_id]
        if not any(each.run_id == record.run_id and each.status != "retired" for each in records):
            raise DatabaseError(f"Another session has dropped the run {self.name!r}.")
        complete = record.status == "complete"
        replaced = [other for other in others if complete or other.status != "complete"]
        retired = [other.to("retired") for other in replaced if not self._may_be_alive(other)]

        def point() -> None:
            there = self._own_views([record, *others])
            self._point({*views_of(record), *(v for v in there if complete or v.partial)}, record)
            self.catalogue.append(record, *retired)

        try:
            self._swap(point)
        except BaseException:
            if not self.engine.transactional_ddl:
                with suppress(MinerError):
                    self._settle(record)
            raise
        if not self.engine.has_locks:
            self._settle(record)

    def _settle(self, own: Record) -> None:
        """Points every view at the complete run that is last in the catalogue, and retires others.

        That undoes half a publication, where it cannot be rolled back. It also sorts out two at
        once, since whoever points a view last looks at the catalogue again afterwards.
        """
        known, failed_for = {own.run_id: own}, None
        while True:
            records = self.records()
            known |= {each.run_id: each for each in records}
            complete = [each for each in records if each.status == "complete"]
            if not complete:
                return
            last = complete[-1]
            astray = {
                view
                for view, owner in self._views(list(known.values())).items()
                if owner != last and (not view.partial or owner.status in ("complete", "retired"))
            }
            if not astray:
                break
            try:
                with self.engine.swap():
                    self._point(astray, last)
            except DatabaseError:
                if failed_for == last:  # and so not because a later run has dropped its tables
                    raise
                failed_for = last
        if beaten := [each.to("retired") for each in complete if each != last]:
            self.catalogue.append(*beaten)

    def _point(self, views: set[View], record: Record) -> None:
        selects = Views(self.engine, record, self.engine.in_view)
        for view in sorted(views):
            name, shared = view.named(self.name), not view.family.has_baskets
            self.engine.point_view(name, selects.select(view), shared=shared)

    def _swap(self, change: Callable[[], None]) -> None:
        for tries_left in reversed(range(SWAP_TRIES)):
            try:
                with self.engine.swap():
                    return change()
            except BusyError as error:
                if not tries_left:
                    raise BusyError(
                        f"Another session has the run {self.name!r} open in a transaction "
                        "or a long query. Try again when that has ended."
                    ) from error
                time.sleep(SWAP_PAUSE)
        return None

    # Cleaning up

    def tidy(self, record: Record) -> None:
        """Drops the tables of a run that its contents do not list."""
        wanted = {record.prefix + part for part in (*record.contents.tables, JOURNAL)}
        self._drop_tables([table for table in self._tables(record) if table not in wanted])

    def drop_all(self, record: Record) -> None:
        self._drop_tables(self._tables(record))

    def sweep(self, *, but: Record | None = None) -> None:
        """Drops the runs that are neither complete nor shown by any view."""
        records = self.records()
        unwanted = [r for r in records if r.status != "complete" and not self._may_be_alive(r)]
        if unwanted:
            spared = {each.run_id for each in (*self._views(records).values(), but) if each}
            for record in unwanted:
                if record.run_id not in spared:
                    self.discard(record)

    def discard(self, record: Record) -> None:
        if record.status != "retired":
            self.catalogue.append(record.to("retired"))  # so that half of it is never resumed
        self.drop_all(record)
        self.catalogue.append(record.to("dropped"))

    def _drop_tables(self, tables: list[str]) -> None:
        def drop() -> None:
            for table in tables:
                self.engine.drop("table", table)

        if tables:
            self._swap(drop)

    def clear(self) -> None:
        """Drops every run of the name, with its views."""
        records = self.records()
        views = self._views(records)
        names = [view.named(self.name) for view in views]
        tables = [table for record in records for table in self._tables(record)]
        self._check_dependents(names + tables, views, "dropped")

        def retire() -> None:
            self.catalogue.append(*(record.to("retired") for record in records))
            for name in names:
                self.engine.drop("view", name)

        self._swap(retire)
        self.sweep()
