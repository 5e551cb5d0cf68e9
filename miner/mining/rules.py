"""Derives the rules from the frequent itemsets, by the size of their consequents."""

from typing import Any

from miner.counting import Counters
from miner.mining import limits
from miner.settings.values import comparable
from miner.store.workspace import Workspace


def derive_rules(work: Workspace, counters: Counters) -> None:
    run, settings = work.contents, work.settings
    keys = ["itemset_id"]
    work.create("itemsets", "rules/itemsets", keys=keys, shared=True)
    if settings.no_rules or run.longest == 1:
        work.create("rules", "rules/none", shared=True)
        run.rule_tables = ["rules"]
        return

    barred = _allowed(work, settings.antecedent, settings.antecedent_like)
    if barred:
        work.create("barred", "rules/barred", allowed=barred, keys=keys, scratch=True)
    constrained = bool(barred or settings.min_lift)
    _ap_genrules(work, final=not (constrained or settings.alpha or settings.value))
    if constrained:
        refine(work, "constrained", "rules/constrain", final=not (settings.alpha or settings.value))
    if settings.alpha:
        from miner.mining.chance import store_p_values  # SciPy is slow to import

        store_p_values(work, settings.alpha)
        refine(work, "significant", "rules/significant", final=not settings.value)
        run.rule_columns.append("p_value")
    if settings.value:
        _store_item_values(work, counters)
        refine(work, "valued", "rules/valued", final=True)
        run.rule_columns += ["antecedent_value", "consequent_value"]


def _allowed(work: Workspace, names: tuple[str, ...], patterns: tuple[str, ...]) -> str | None:
    """A condition on the items `i`, or None where every item is allowed."""
    if not names and not patterns:
        return None
    db = work.engine.dialect
    spellings = (db.text("i.item", work.contents.item_kind), "i.label")
    return "(" + " or ".join(db.matches(each, names, patterns) for each in spellings) + ")"


def _ap_genrules(work: Workspace, *, final: bool) -> None:
    run, settings = work.contents, work.settings
    longest = min(run.longest - 1, settings.max_consequent or run.longest)
    allowed = _allowed(work, settings.consequent, settings.consequent_like)
    terms: dict[str, Any] = {"allowed": allowed, "barred": work.has("barred")}
    if longest == 1:
        moves = f"(\n{work.sql('rules/moves', **terms)}\n)"
    else:
        work.create("moves", "rules/moves", keys=["itemset_id"], scratch=True, **terms)
        moves = work.table("moves")

    step: dict[str, Any] = {"moves": moves, "confidence": comparable(settings.min_confidence)}
    most = sum(each.k * each.frequent for each in run.passes[1:])
    for m in range(1, longest + 1):
        step["m"] = m
        room = settings.max_rules - run.rules
        if most > room and work.more_than(room, "rules/derive", **step):
            raise limits.too_many_rules(work, m)
        found = work.create(
            f"rules{m}", "rules/derive", scratch=not final, shared=final, bulky=final, **step
        )
        run.rule_tables.append(f"rules{m}")
        run.rules += found
        run.longest_consequent = m
        most = found * (run.longest - m)
        if not found:
            break


def refine(work: Workspace, part: str, template: str, *, final: bool) -> None:
    """Replaces the rules so far with what a template makes of them."""
    run = work.contents
    terms: dict[str, Any] = {"barred": work.has("barred"), "min_lift": work.settings.min_lift}
    run.rules = work.create(part, template, scratch=not final, shared=final, **terms)
    work.release(*run.rule_tables)
    run.rule_tables = [part]


def _store_item_values(work: Workspace, counters: Counters) -> None:
    keys = ["basket_id, item_id"]
    work.create("line_values", "rules/line_values", keys=keys, scratch=True)
    work.create("ruled_members", "rules/ruled_members", keys=["itemset_id"], scratch=True)
    for k in range(2, work.contents.longest + 1):
        counters.setm.extend_to(k)
        work.create(f"item_values{k}", "rules/item_values", k=k, scratch=True)
    work.create("item_values", "rules/all_item_values", keys=["itemset_id"], scratch=True)
