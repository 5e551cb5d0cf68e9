"""A run from start to finish: claim the name, mine, publish, and clean up whatever happens."""

import re
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import replace
from hashlib import sha256
from typing import Any

from miner.counting import Counters
from miner.engines import Engine
from miner.errors import BusyError, EmptyResultError, InputError, LimitError, MinerError
from miner.events import Listener, Note
from miner.mining.apriori import apriori
from miner.mining.finish import check_not_empty, finish, without_passes
from miner.mining.given import PAIRS, describe, note_unknown_items
from miner.mining.prepare import code_items, copy_source, sum_up
from miner.mining.rules import derive_rules
from miner.settings import Settings
from miner.settings.values import LONGEST_NAME
from miner.sources import Lines, Origin, open_lines
from miner.store.catalogue import Record, now
from miner.store.journal import Journal
from miner.store.outputs import has_output
from miner.store.slot import Slot
from miner.store.workspace import Workspace
from miner.templates import comment


def start(
    engine: Engine,
    source: object,
    origin: Origin,
    name: str | None,
    settings: Settings,
    emit: Listener,
) -> Record:
    chosen = name or default_name(origin.name)
    engine.comment = comment(chosen, "start")
    _prepare(engine, settings)
    with ExitStack() as reading:
        lines = reading.enter_context(_open(source, settings, engine))
        slot = Slot(engine, chosen)
        if name is None:
            _check_same_source(slot, origin)
        if has_output(engine, slot.name):  # `drop` could not tell the two apart
            raise InputError(f"{slot.name} holds recommendations. Choose another --name.")
        slot.check_free()
        slot.catalogue.create()
        _sweep(slot, emit)

        support, _ = settings.floors
        confidence = None if settings.no_rules else float(settings.min_confidence)
        record = Record(slot.name, origin.identity, settings.method, float(support), confidence)
        slot.catalogue.append(record)
        work = Workspace(engine, record, settings, emit)
        with _stopping(slot, work):
            work.journal.begin({"source": origin.again, "options": settings.given()})
            _copy(slot, work, lines, reading)
    return _complete(slot, work)


def resume(engine: Engine, name: str, limits: dict[str, Any], emit: Listener) -> Record:
    engine.comment = comment(name, "resume")
    slot = Slot(engine, name)
    record = [each for each in slot.records() if each.status != "retired"][-1]
    if record.status == "complete":
        emit(Note(f"The run {name!r} is complete already."))
        _clean_up(slot, record, emit)
        return record

    journal = Journal(engine, record)
    request = journal.request()
    if request is None:
        raise InputError(f"The run {name!r} stopped before it began. Mine it again.")
    settings = Settings.of(request["options"] | limits)
    record = replace(record, status="running", contents=journal.contents())
    _prepare(engine, settings)
    slot.check_free()
    slot.take_over(record)
    work = Workspace(engine, record, settings, emit)
    for note in record.contents.notes:
        emit(Note(note))
    if "copy" not in record.contents.stages:
        if request["source"] is None and settings.query is None:
            raise InputError(f"The run {name!r} had not read its source yet. Mine it again.")
        with ExitStack() as reading:
            lines = reading.enter_context(_open(request["source"], settings, engine))
            with _stopping(slot, work):
                _copy(slot, work, lines, reading)
    return _complete(slot, work)


def default_name(source: str) -> str:
    """
    >>> default_name("Order Lines (2026)")
    'order_lines_2026'
    """
    name = re.sub(r"\W+", "_", source.lower()).strip("_") or "run"
    if len(name.encode()) <= LONGEST_NAME:
        return name
    start = name.encode()[: LONGEST_NAME - 7].decode(errors="ignore")
    return f"{start}_{sha256(name.encode()).hexdigest()[:6]}"


def _prepare(engine: Engine, settings: Settings) -> None:
    # The database gets two fifths: the Python counters and the libraries need the rest.
    engine.prepare_to_write(settings.memory_limit and max(settings.memory_limit * 2 // 5, 1 << 27))


@contextmanager
def _open(source: object, settings: Settings, engine: Engine) -> Iterator[Lines]:
    for option in PAIRS:
        if getattr(settings, option):
            describe(engine, settings, option)
    with open_lines(source, settings, engine) as lines:
        if lines.engine is engine:
            engine.check_privacy(lines.sql)
        yield lines


def _check_same_source(slot: Slot, origin: Origin) -> None:
    for record in slot.records():
        if record.status == "complete" and record.source != origin.identity:
            raise InputError(
                f"The run {slot.name!r} was mined from {record.source}. "
                f"Replace it with --name {slot.name}, or choose another --name."
            )


def _copy(slot: Slot, work: Workspace, lines: Lines, reading: ExitStack) -> None:
    def copy(work: Workspace) -> None:
        with reading:  # closed first, since a reader has the last word on errors and notes
            copy_source(work, lines)
            code_items(work, lines)
        for note in lines.notes:
            work.note(note)
        sum_up(work)
        slot.check_types(work.subquery("prepare/lines"))

    work.stage("copy", copy)


def _complete(slot: Slot, work: Workspace) -> Record:
    with _stopping(slot, work), Counters(work) as counters:
        apriori(work, counters)
        work.stage("rules", lambda work: _rules(work, counters))
        work.stage("finish", lambda work: finish(work, counters))
        check_not_empty(work)
        work.progress("publish")
        work.label("publish")
        contents = work.contents
        record = replace(
            work.record,
            status="complete",
            finished_at=now(),
            seconds=round(time.perf_counter() - work.started, 3),
            contents=without_passes(contents) if work.settings.keep == "results" else contents,
        )
        slot.publish(record)
    work.label("clean up")
    _clean_up(slot, record, work.emit)
    return record


def _rules(work: Workspace, counters: Counters) -> None:
    note_unknown_items(work)
    derive_rules(work, counters)


def _clean_up(slot: Slot, record: Record, emit: Listener) -> None:
    slot.tidy(record)
    _sweep(slot, emit)


def _sweep(slot: Slot, emit: Listener) -> None:
    try:
        slot.sweep()
    except BusyError:
        emit(Note("An older run's tables are still being read. The next run will drop them."))


@contextmanager
def _stopping(slot: Slot, work: Workspace) -> Iterator[None]:
    """Leaves a failed run so that it can be resumed, or removes it if that would be no use."""
    try:
        yield
    except BaseException as error:
        # If the database is gone too, the run stays as a killed one does.
        with suppress(MinerError):
            work.release()
            work.label("stop")
            _stop(slot, work, error)
        raise


def _stop(slot: Slot, work: Workspace, error: BaseException) -> None:
    record = work.record
    if any(each.run_id == record.run_id and each.status == "complete" for each in slot.records()):
        return  # the failure came just after the commit
    if "copy" not in work.contents.stages and isinstance(error, InputError | LimitError):
        slot.discard(record)
        return
    if isinstance(error, EmptyResultError):
        slot.catalogue.append(record.to("retired"))
        slot.sweep()  # which waits for a later run, if partial views from before a resume show it
        return
    record = replace(record, status="stopped", contents=work.journal.contents())
    slot.tidy(record)
    passes = len(record.contents.passes)
    if passes and isinstance(error, LimitError | KeyboardInterrupt):
        slot.publish(record)
        slot.sweep(but=record)
        views = f"{slot.name}_partial_c<k> and {slot.name}_partial_l<k>"
        work.emit(Note(f"The passes up to {passes} are in {views}."))
    else:
        slot.catalogue.append(record)
    work.emit(Note(f"Any earlier result is unchanged. To go on: miner resume --name {slot.name}"))
