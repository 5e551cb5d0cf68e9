"""Retraces what the algorithm did with one itemset or rule."""

from collections.abc import Iterable
from fractions import Fraction
from itertools import combinations

import numpy as np

from miner.analysis.asked import Item, asked_items, why_unknown
from miner.analysis.explanation import Explanation, braced, rounded_down
from miner.analysis.options import Question
from miner.analysis.recount import recount
from miner.analysis.stored import (
    baskets_are_gone,
    has_baskets,
    one_segment,
    segments_of,
    settings_of,
)
from miner.errors import InputError
from miner.store.views import View, Views

EXAMPLES = 5
type Itemset = tuple[Item, ...]  # in the items' order


def explain(run: Views, question: Question) -> Explanation:
    if not question.items:
        raise InputError("Name at least one item to explain.")
    return Inquiry(run, question).explained()


def _labels(items: Iterable[Item]) -> list[str]:
    return [item.label for item in items]


def _baskets(count: int) -> str:
    return f"{count:,} basket{'s' * (count != 1)}"


class Inquiry:
    def __init__(self, run: Views, question: Question) -> None:
        self.run, self.settings = run, settings_of(run)
        self.segment = segment = one_segment(run.record.name, segments_of(run), question.segment)
        items = asked_items(run, self.settings, segment, question.items + question.then)
        self.left: Itemset = tuple(sorted({items[name] for name in question.items}))
        self.right: Itemset = tuple(sorted({items[name] for name in question.then}))
        self.whole: Itemset = tuple(sorted(self.left + self.right))
        for item in set(self.left) & set(self.right):
            raise InputError(f"{item.label!r} cannot be on both sides of a rule.")
        sides = _labels(self.left), _labels(self.right)
        self.answer = Explanation(*sides, segment.name, segment.baskets, segment.min_count)

        by_id = {item.id: item for item in self.whole}
        self.frequent: dict[Itemset, int] = {}  # the frequent subsets, with their ids
        self.counts: dict[Itemset, int] = {}
        for itemset_id, count, *ids in run.engine.rows(
            run.sql("analysis/itemsets", within=[*by_id])
        ):
            subset = tuple(by_id[n] for n in ids if n)
            self.frequent[subset], self.counts[subset] = int(itemset_id), int(count)

    def explained(self) -> Explanation:
        answer, whole = self.answer, self.whole
        possible = self._check_items()
        gap = self._gap() if possible and whole not in self.frequent else None
        shown = list(dict.fromkeys(filter(None, [whole, self.left, self.right, gap])))
        self._count(shown)
        count = answer.support_count = self.counts[whole]
        answer.support = count / answer.baskets
        if not count:
            answer.admit = None
        if whole not in self.frequent:
            self._check_itemset(gap, possible)
        if self.right:
            self._check_rule()
        if not answer.reason:
            answer.in_result, answer.reason = True, "rule" if self.right else "frequent"
            answer.message = f"Pass {len(whole)} counted it, and it needed {self._needed}."
            if self.right:
                answer.message += f" It needed confidence {float(self.settings.min_confidence):g}."
        self._show(shown)
        return answer

    @property
    def _needed(self) -> str:
        return _baskets(self.segment.min_count)

    def _count(self, itemsets: list[Itemset]) -> None:
        self.counts |= {each: 0 for each in itemsets if not all(item.id for item in each)}
        missing = [each for each in itemsets if each not in self.counts]
        if not missing:
            return
        if not has_baskets(self.run):
            raise InputError(
                f"{braced(_labels(self.whole))} is not among the frequent itemsets. "
                f"{baskets_are_gone(self.run)}. To see why, mine it again with --keep passes."
            )
        members = [[n * (item in each) for n, item in enumerate(self.whole, 1)] for each in missing]
        names = [(self.segment.name, item.value) for item in self.whole]
        counts = recount(self.run, names, np.array(members)).tolist()
        self.counts |= zip(missing, counts, strict=True)

    def _check_items(self) -> bool:
        """Whether the passes could have come to the itemset at all."""
        answer, run = self.answer, self.run
        for item in self.whole:
            if not item.id:
                answer.obstacle("unknown_item", why_unknown(run, item.value))
        for item in self.whole:
            if item.excluded:
                excluded = self._given("exclude", "exclude_like")
                answer.obstacle("excluded", f"{item.label!r} was excluded.", **excluded)
        if "ancestors" in run.contents.tables:
            labels = {item.value: item.label for item in self.whole}
            for item, above in run.engine.rows(run.sql("analysis/ancestors", among=list(labels))):
                why = f"{labels[above]!r} is an ancestor of {labels[item]!r}: no itemset has both."
                answer.obstacle("ancestor", why)
                answer.admit = None
        most, size = self.settings.max_len, len(self.whole)
        if most and size > most:
            why = f"It has {size} items, and the run stopped at --max-len {most}."
            answer.obstacle("beyond_max_len", why, max_len=size)
        return not answer.reason

    def _given(self, *options: str) -> dict[str, None]:
        return dict.fromkeys(name for name in options if getattr(self.settings, name))

    def _parents(self) -> list[Itemset]:
        """The two that the join step would make the itemset from."""
        return [self.whole[:-1], self.whole[:-2] + self.whole[-1:]]

    def _gap(self) -> Itemset | None:
        """An infrequent subset: the one that the prune step found, or else a smallest one."""
        subsets = combinations(self.whole, len(self.whole) - 1)
        gap = next((each for each in subsets if each and each not in self.frequent), None)
        if gap and any(parent not in self.frequent for parent in self._parents()):
            for item in gap[::-1]:
                rest = tuple(each for each in gap if each != item)
                gap = rest if rest and rest not in self.frequent else gap
        return gap

    def _check_itemset(self, gap: Itemset | None, possible: bool) -> None:
        answer, k = self.answer, len(self.whole)
        count, short = answer.support_count, self.segment.min_count - answer.support_count
        lower: dict[str, float] = {"min_count": count}
        if self.settings.min_support and self.settings.min_support * answer.baskets > count:
            lower["min_support"] = rounded_down(Fraction(count, answer.baskets))
        on_the_fly = self.run.contents.on_the_fly
        # On the fly, a frequent itemset is extended by each later frequent item of its baskets.
        extended = on_the_fly and {self.whole[:-1], self.whole[-1:]} <= self.frequent.keys()
        if possible and extended and not count:
            answer.obstacle("infrequent", "No basket holds it, so it was never a candidate.")
        elif gap and not extended:
            answer.subset, answer.subset_count = _labels(gap), self.counts[gap]
            why = f"{braced(answer.subset)} is in {_baskets(self.counts[gap])}"
            why = f"its subset {why}, and needed {self.segment.min_count:,}."
            if on_the_fly:
                answer.obstacle("never_joined", f"It was never a candidate: {why}", **lower)
            elif all(parent in self.frequent for parent in self._parents()):
                answer.obstacle("pruned", f"Pass {k} joined it and pruned it: {why}", **lower)
            else:
                answer.obstacle("never_joined", f"It was never joined: {why}", **lower)
        elif possible:
            why = (
                f"Pass {k} counted it, and it was {short:,} short of the {self._needed} it needed."
            )
            answer.obstacle("infrequent", why, **lower)
        elif count and short > 0:
            answer.obstacle("infrequent", f"It is also short of {self._needed}.", **lower)

    def _check_rule(self) -> None:
        answer, settings = self.answer, self.settings
        x, a, c = (self.counts[each] for each in (self.whole, self.left, self.right))
        answer.antecedent_count, answer.consequent_count = a, c
        answer.confidence = x / a if a else None
        answer.lift = x * answer.baskets / (a * c) if a * c else None
        if settings.no_rules:
            answer.obstacle("no_rules", "The run was mined with --no-rules.", no_rules=None)
        if not x and answer.reason:
            return
        for measure, ratio, least in (
            ("confidence", Fraction(x, a), settings.min_confidence),
            ("lift", Fraction(x * answer.baskets, a * c), settings.min_lift or 0),
        ):
            if ratio < least:
                why = f"Its {measure} is under the {float(least):g} that it needed."
                answer.obstacle(f"low_{measure}", why, **{f"min_{measure}": rounded_down(ratio)})
        for side, barred in (
            ("antecedent", [item for item in self.left if not item.on_left]),
            ("consequent", [item for item in self.right if not item.on_right]),
        ):
            if barred:
                why = f"The run does not allow {braced(_labels(barred))} in a rule's {side}."
                answer.obstacle("constraint", why, **self._given(side, f"{side}_like"))
        if settings.max_consequent and len(self.right) > settings.max_consequent:
            why = f"Its right is longer than --max-consequent {settings.max_consequent}."
            answer.obstacle("constraint", why, max_consequent=len(self.right))
        if settings.alpha:
            self._check_chance(settings.alpha, x, a, c)

    def _check_chance(self, alpha: Fraction, x: int, a: int, c: int) -> None:
        answer, run = self.answer, self.run
        if not answer.reason:
            ids = self.frequent[self.whole], self.frequent[self.left]
            if run.engine.rows(run.sql("analysis/rules", ids=ids)):
                return
        if x * answer.baskets <= a * c:
            why = "It could be chance: --alpha keeps only rules with a lift above 1."
            answer.obstacle("not_significant", why, alpha=None)
            return
        from miner.mining.chance import critical_value, fisher  # SciPy is slow to import

        (p_value,) = fisher(*np.array([[x], [a], [c], [answer.baskets]]))
        frequent = run.engine.rows(run.sql("rules/frequent_items"))
        items = sum(count for segment, count in frequent if segment == self.segment.id)
        critical = critical_value(alpha, items, len(self.whole))
        if not answer.reason or p_value > critical > 0:
            why = (
                f"It could be chance: its p-value is {p_value:.3g}, and at --alpha "
                f"{float(alpha):g} a rule of its size needed {critical:.3g}."
            )
            answer.obstacle("not_significant", why, alpha=None)
        elif answer.admit and self.whole not in self.frequent:
            answer.admit["alpha"] = None  # more frequent items would make the test stricter

    def _show(self, itemsets: list[Itemset]) -> None:
        answer, run = self.answer, self.run
        if not has_baskets(run):
            answer.message += f" {baskets_are_gone(run)}, and none can be shown."
            return
        if answer.support_count:
            select = run.sql("analysis/holders", ids=[i.id for i in self.whole], most=EXAMPLES)
            answer.examples = [basket for (basket,) in run.engine.rows(select)]
        if all(item.id and not item.excluded for item in self.whole):  # the view has no others
            answer.sql = run.sql(
                "analysis/evidence",
                itemsets=[(", ".join(_labels(s)), [item.value for item in s]) for s in itemsets],
                baskets=run.engine.qualified(View("baskets").named(run.record.name)),
                segment=self.segment.name,
            )
