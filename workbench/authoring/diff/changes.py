"""The firings that some edits gain, lose and change, grouped by the edit that caused them."""

from __future__ import annotations

from collections import Counter
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from workbench.arrays import Ints, distinct, expand_ranges
from workbench.authoring.diff.analysis import changed_morphemes
from workbench.authoring.diff.comparison import MISSING, RuleComparison
from workbench.authoring.diff.rerun import Causes, ChangeRows, Rerun
from workbench.corpus.corpus import Corpus
from workbench.corpus.morphemes import describe_changes

CONTEXT = 40
"""Characters of its sentence that are selected on each side of a change."""

DocumentKey = tuple[str, str]
"""A document's file and name."""


class ChangeKey(NamedTuple):
    """What changes are grouped by: the edit that caused them, and the number of the old and the new rule."""

    edit: int
    """Its place among the edits. The edits of the analysis follow those of rules."""
    old: int
    new: int


@dataclass(frozen=True)
class SpanChange:
    """A span that differs between two states, in its context. Offsets index the source."""

    file: str
    document: str
    sentence: int
    start: int
    end: int
    left: str
    text: str
    right: str
    old_output: str | None
    new_output: str | None


@dataclass(frozen=True)
class ChangedFirings:
    """The firings that differ in some texts, counted by their cause."""

    counts: Counter[ChangeKey] = field(default_factory=Counter)
    first: dict[ChangeKey, list[SpanChange]] = field(default_factory=dict)
    """As many of each group as were asked for."""
    documents: set[DocumentKey] = field(default_factory=set)
    """The documents with a change."""

    def add(self, later: ChangedFirings, limit: int | None) -> None:
        """Add the changes in later texts, keeping at most `limit` of each group."""
        self.counts.update(later.counts)
        self.documents.update(later.documents)
        for group, changes in later.first.items():
            examples = self.first.setdefault(group, [])
            examples += changes[: limit and limit - len(examples)]


_Outputs = dict[str | None, int]
"""A number for each paraphrase."""


def find_changes(
    comparison: RuleComparison, corpus: Corpus, candidates: Ints, limit: int | None = None
) -> ChangedFirings:
    """Return the winning firings that differ in an analysed corpus, with `limit` examples of each group.

    `candidates` are the sentences in which an edited rule may match.
    """
    earlier = comparison.old.reanalyse(corpus, comparison.new) if comparison.reanalysed else None
    rerun = Rerun(comparison, corpus, earlier)
    causes, changes = rerun.differences(candidates)
    edits = _responsible_edits(comparison, causes, changes, corpus)
    _, starts, ends, old_rules, new_rules, *written = changes
    table = np.column_stack([edits, old_rules, new_rules, corpus.sentence_at(starts), starts, ends, *written])
    if earlier is not None:
        table = _with_morphemes(table, comparison, earlier, corpus, rerun.outputs, limit)
    return _grouped(table, corpus, [*rerun.outputs, None], limit)


def _with_morphemes(
    table: Ints, comparison: RuleComparison, old: Corpus, new: Corpus, outputs: _Outputs, limit: int | None
) -> Ints:
    """Add a row for each span whose morphemes differ, and blame the nearest for what no rule's edit did."""
    causes, starts, ends = changed_morphemes(old, new, comparison.analysis_edits)
    if not len(causes):
        return table
    causes += len(comparison.edits)
    rows = np.flatnonzero(table[:, 0] == len(comparison.edits))
    table[rows, 0] = causes[np.searchsorted(starts[1:] + ends[:-1], table[rows, 4] + table[rows, 5])]
    added = np.full((len(causes), table.shape[1]), MISSING)
    added[:, [0, 3, 4, 5]] = np.column_stack([causes, new.sentence_at(starts), starts, ends])
    for cause in np.unique(causes).tolist():
        shown = np.flatnonzero(causes == cause)[:limit]
        described = describe_changes(old.morphemes, new.morphemes, starts[shown], ends[shown])
        added[shown, 6:] = np.transpose(
            [[outputs.setdefault(text, len(outputs)) for text in side] for side in described]
        )
    return np.concatenate([added, table])


def _responsible_edits(
    comparison: RuleComparison, causes: Causes, changes: ChangeRows, corpus: Corpus
) -> Ints:
    """Return each change's edit: its rule's, or the nearest that can reach its label."""
    edits, lows, highs = causes
    labels, starts, ends, *rules = changes[:5]
    sentences = corpus.sentence_at(starts)
    which, owners = expand_ranges(
        *(np.searchsorted(lows, corpus.bounds[sentences + step]) for step in (0, 1))
    )
    reaching = comparison.reaches[edits[which], labels[owners]]
    which, owners = which[reaching], owners[reaching]
    gaps = np.maximum(np.maximum(lows[which] - ends[owners], starts[owners] - highs[which]) + 1, 0)
    foreign = [
        side.edit_of[numbers[owners]] != edits[which]
        for side, numbers in zip(comparison.sides, rules, strict=True)
    ]
    order = np.lexsort((foreign[0] & foreign[1], gaps, owners))
    explained, best = np.unique(owners[order], return_index=True)
    responsible = np.full(len(starts), len(comparison.edits))
    responsible[explained] = edits[which[order[best]]]
    # With no cause in its own sentence, a change comes from a neighbour.
    remote = np.flatnonzero(responsible == len(comparison.edits))
    distances = np.full(len(remote), np.inf)
    for edit in distinct(edits) if len(remote) and not comparison.reanalysed else ():
        places = np.concatenate([[-np.inf], _places(corpus, lows[edits == edit]), [np.inf]])
        here = _places(corpus, starts[remote])
        after = np.searchsorted(places, here)
        distance = np.minimum(places[after] - here, here - places[after - 1])
        nearer = (distance < distances) & comparison.reaches[edit, labels[remote]]
        responsible[remote[nearer]], distances[nearer] = edit, distance[nearer]
    return responsible


def _places(corpus: Corpus, characters: Ints) -> Ints:
    """Return the sentences of some characters, numbered so that documents lie far apart."""
    sentences = corpus.sentence_at(characters)
    return sentences + corpus.document_of[sentences] * len(corpus)


def _grouped(rows: Ints, corpus: Corpus, outputs: list[str | None], limit: int | None) -> ChangedFirings:
    """A row has a key's three numbers, the sentence, the span, and the old and the new paraphrase."""
    if not len(rows):
        return ChangedFirings()

    def change(sentence: int, start: int, end: int, old: int, new: int, first: int, stop: int) -> SpanChange:
        info, (low, high) = corpus.info[corpus.document_of[sentence]], corpus.bounds[sentence : sentence + 2]
        return SpanChange(
            info.source.name,
            info.name,
            info.first_sentence + int(corpus.positions[sentence]) + 1,
            first,
            stop,
            corpus.body[max(low, start - CONTEXT) : start],
            corpus.body[start:end],
            corpus.body[end : min(high, end + CONTEXT)],
            outputs[old],
            outputs[new],
        )

    infos = map(corpus.info.__getitem__, distinct(corpus.document_of[rows[:, 3]]).tolist())
    changes = ChangedFirings(documents={(info.source.name, info.name) for info in infos})
    rows = rows[np.lexsort(rows.T[:3])]
    for group in np.split(rows, np.flatnonzero(np.diff(rows[:, :3], axis=0).any(axis=1)) + 1):
        key, shown = ChangeKey(*group[0, :3].tolist()), group[:limit, 3:]
        in_source = np.column_stack(corpus.source_spans(shown[:, 1], shown[:, 2]))
        changes.counts[key] = len(group)
        changes.first[key] = [change(*row) for row in np.column_stack([shown, in_source]).tolist()]
    return changes
