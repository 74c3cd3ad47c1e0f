"""Scores answers against chance, with the one-sided binomial test."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from math import comb

from scipy.stats import binomtest

from pipeline.research.report import Figures, Table
from pipeline.research.study.answers import Answers
from pipeline.research.study.key import RANKS, Key, StudyQuestion

Trial = tuple[StudyQuestion, tuple[str, ...]]


def score(key: Key, sheets: Sequence[Answers]) -> Table:
    trials = [(key.questions[index], given) for answers in sheets for index, given in answers.items()]
    return _rankings(trials) if key.kind == "hair" else _choices(trials)


def binomial(hits: int, trials: int, chance: float) -> Figures:
    """`p` is P(X >= hits). The hair paper's table 1 gives P(X > hits), which is smaller."""
    p = binomtest(hits, trials, chance, alternative="greater").pvalue
    return {"trials": trials, "hits": hits, "share": hits / trials, "chance": chance, "p": p}


def _rankings(trials: list[Trial]) -> Table:
    """The paper's three cases: an advised style is first, among the first two, among the first three."""
    offered, advised = len(trials[0][0].choices), len(trials[0][0].right)
    return {
        f"case {top}: advised in the top {top}": binomial(
            _hits(trials, top), len(trials), 1 - comb(offered - advised, top) / comb(offered, top)
        )
        for top in range(1, len(RANKS) + 1)
    }


def _choices(trials: list[Trial]) -> Table:
    groups = defaultdict(list)
    for trial in trials:
        groups[trial[0].group].append(trial)
    table = {
        name: binomial(_hits(group), len(group), 1 / len(group[0][0].choices))
        for name, group in sorted(groups.items())
    }
    return table | {"all": binomial(_hits(trials), len(trials), _blind_share(trials))}


def _hits(trials: list[Trial], top: int = 1) -> int:
    return sum(any(answer in question.right for answer in given[:top]) for question, given in trials)


def _blind_share(trials: list[Trial]) -> float:
    """The most that can be had without looking, such as 15 in 22 by always answering "same"."""
    counts: dict[tuple[str, ...], Counter[str]] = defaultdict(Counter)
    for question, _ in trials:
        counts[question.choices].update(question.right)
    return sum(max(count.values()) for count in counts.values()) / len(trials)
