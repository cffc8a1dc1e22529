"""The keys by which hits are shown, sorted, counted and contrasted, each as a column over a whole corpus."""

from __future__ import annotations

import re
from collections.abc import Hashable, Iterable, Sequence, Set
from functools import cached_property
from typing import TYPE_CHECKING, Any

import numpy as np

from workbench.analysis.normalization import fold
from workbench.arrays import Bools, Ints, code_points, memoized
from workbench.authoring.search.neighbours import (
    NEIGHBOUR_KEY,
    SPAN_KEYS,
    nearest_spans,
    partner_spans,
    path_relations,
)
from workbench.authoring.search.query import Query
from workbench.corpus.corpus import Corpus
from workbench.corpus.layers import Spans
from workbench.corpus.outline import AUTHOR_HEADINGS, GOLD_SEGMENTS
from workbench.errors import input_error, suggestion
from workbench.pipeline.workspace import CLASSIFIERS, Workspace
from workbench.readers.tables.headers import role_of
from workbench.rules.fields import HIERARCHICAL_FIELDS, KEYS, has_levels
from workbench.rules.matching.engine import context_of, run_rules
from workbench.rules.needs import BUNSETSU_EDGES, PARSE, describe_need, needs_of, sentences_with
from workbench.rules.patterns import BUNSETSU, Seq
from workbench.rules.rule import Bindings
from workbench.rules.sentence_keys import COLUMN, DOCUMENT_KEYS, GOLD_KEYS, KeyColumn, sentence_column

if TYPE_CHECKING:
    from workbench.authoring.classifiers.keys import LearnedKey

HIT_KEYS = ("text", "rule", "class", "output")
POSITION_KEYS = frozenset(["boundary", "closing", "paragraph"])
"""The keys that tell where a sentence stands, and not to which body of text it belongs."""

_LAYER = "layer:"
_NEEDS_LABELS = "Give a labelled corpus; --labelled reads any Markdown file as one."
_MORPHEME_KEY = re.compile(
    r"(?:(?P<variable>\?[\w-]+)|(?P<side>[LR])(?P<steps>[1-9]\d?)|(?=:))(?::(?P<field>.*))?"
)


def is_sentence_key(key: str) -> bool:
    """Tell whether every sentence has a value of this key, so that it can divide a corpus."""
    return key not in HIT_KEYS and not _MORPHEME_KEY.fullmatch(key) and not NEIGHBOUR_KEY.fullmatch(key)


def prepare_query(query: Query, keys: Iterable[str], workspace: Workspace) -> Query:
    """Return a query with the classifiers that its conditions and some further keys name.

    Raises an error for a field or a variable that doesn't exist. No text need be read for this.
    """
    keys, compiled = [*keys, *query.condition_keys], query.compiled(workspace)
    for match in filter(None, map(_MORPHEME_KEY.fullmatch, keys)):
        if match["field"] is not None and match["field"] not in KEYS:
            remedy = suggestion(match["field"], KEYS) or "Name one such as :surf, :org or :pos."
            raise input_error(f"a morpheme has no field :{match['field']}", remedy)
        if match["variable"] and match["variable"] not in compiled.variables:
            remedy = f"Capture it with (:as {match['variable']} ...)."
            raise input_error(f"the pattern has no variable {match['variable']}", remedy)
    if not (workspace.folder / CLASSIFIERS).is_dir():
        return query
    from workbench.authoring.classifiers.store import with_classifiers

    return with_classifiers(query, keys, workspace)


def check_known(keys: Iterable[str], query: Query, known: Set[str]) -> None:
    """Raise an error for a key or a span layer that none of the texts had. They had those in `known`."""
    layers = sorted(name.removeprefix(_LAYER) for name in known if name.startswith(_LAYER))
    if known and query.layer and query.layer not in layers:
        remedy = f"They have {', '.join(layers)}. " * bool(layers) + _NEEDS_LABELS * (
            set(layers) <= {AUTHOR_HEADINGS}
        )
        raise input_error(f"none of the texts has the layer {query.layer}", remedy.strip())
    for key in (*keys, *query.condition_keys):
        if neighbour := NEIGHBOUR_KEY.fullmatch(key):
            for need in needs_of(Seq(tuple(path_relations(neighbour["path"])))):
                if known and need not in (*known, BUNSETSU_EDGES):
                    what, remedy = describe_need(need)
                    raise input_error(f"the key {key} needs {what}, which none of the texts has", remedy)
            key = (
                "text"
                if neighbour["key"] in (None, *SPAN_KEYS) or role_of(neighbour["key"]) == "text"
                else neighbour["key"]
            )
        if known and is_sentence_key(key) and known.isdisjoint([key.removeprefix(COLUMN), role_of(key)]):
            if key in GOLD_KEYS:
                remedy = _NEEDS_LABELS
            elif "," in key:
                remedy = "Repeat the option, once for each key."
            elif key in KEYS:
                remedy = f"For the field of a morpheme, write :{key}."
            else:
                names = ", ".join(sorted(name for name in known if not name.startswith((_LAYER, PARSE))))
                remedy = f"They have {names}; a hit has text, :pos, ?x, L1, R1 and so on."
            raise input_error(f"none of the texts has the key {key}", remedy)


class HitSpans:
    """Where a query's hits are in a corpus, whether they are firings or the spans of a layer."""

    def __init__(self, query: Query, corpus: Corpus, workspace: Workspace) -> None:
        self.corpus, self.morphemes, self.workspace = corpus, corpus.morphemes, workspace
        self.compiled, self._classifiers = query.compiled(workspace), query.classifiers
        # Users name a layer without the "gold" that tells a linguist's labels from a classifier's.
        self.layers = {
            name.removeprefix("gold "): name
            for name, layer in corpus.layers.items()
            if isinstance(layer, Spans)
        }
        self.layer = query.layer and self.layers.get(query.layer, query.layer)
        if self.layer:
            spans = corpus.spans(self.layer if query.layer in self.layers else "")
            first, stop = self.morphemes.covering(spans.starts, spans.ends)
            self.starts, self.ends, self.labels = spans.starts, spans.ends, spans.labels
        else:
            self.firings = run_rules(self.compiled.ruleset_for(corpus, workspace), corpus)
            self.numbers = self.firings.winners_of(self.compiled.rules)
            first, stop = self.firings.starts[self.numbers], self.firings.ends[self.numbers]
            self.starts, self.ends = self.firings.characters(self.numbers)
        self.first: Ints = first
        self.stop: Ints = stop
        """These two count morphemes, and `starts` and `ends` characters of the body."""
        self.sentences, self.last_sentences = (
            corpus.sentence_at(self.starts),
            corpus.sentence_at(self.ends - 1),
        )
        self.documents: Ints = corpus.document_of[self.sentences]
        self._admitted = np.ones(len(corpus), bool)
        self._learned_keys: dict[Hashable, Any] = {}
        if query.where:
            self._apply_conditions(query)

    def _apply_conditions(self, query: Query) -> None:
        """Drop the hits that fail the query's conditions, and note which sentences do."""
        passing = np.ones(len(self.starts), bool)
        for (key, wanted), values in query.conditions.items():
            if self.is_by_sentence(key):
                self._admitted &= _passing(self.sentence_column(key), key, values, wanted)
            else:
                passing &= _passing(self.column(key), key, values, wanted)
        rows = np.flatnonzero(passing & self._admitted[self.sentences])
        for name in ("starts", "ends", "first", "stop", "sentences", "last_sentences", "documents"):
            setattr(self, name, getattr(self, name)[rows])
        if self.layer:
            self.labels = [self.labels[row] for row in rows.tolist()]
        else:
            self.numbers = self.numbers[rows]
        vars(self).pop("_bindings", None)

    def known(self) -> set[str]:
        """Return the keys of sentences, and the span layers, that the corpus has."""
        gold = GOLD_KEYS if GOLD_SEGMENTS in self.corpus.layers else ()
        parse = [PARSE] * (self.morphemes.heads is not None)
        layers = (_LAYER + name for name in self.layers)
        return {*DOCUMENT_KEYS, *gold, *parse, *self.corpus.columns, *layers, *self._classifiers}

    def is_by_sentence(self, key: str) -> bool:
        """Tell whether all the hits in a sentence share a key's value. A class learned from hits may not."""
        return is_sentence_key(key) and not ((learned := self._learned(key)) and learned.stored.info.queries)

    def sentence_column(self, key: str) -> KeyColumn:
        """Return a key's value for each sentence, which may be a class that the workspace has learned."""
        return learned.by_sentence if (learned := self._learned(key)) else sentence_column(self.corpus, key)

    def _learned(self, key: str) -> LearnedKey | None:
        if not (stored := self._classifiers.get(key)):
            return None
        from workbench.authoring.classifiers.keys import LearnedKey  # which itself searches

        return memoized(self._learned_keys, key, lambda: LearnedKey(key, stored, self.corpus, self.workspace))

    def searched(self) -> Bools:
        """Tell of each sentence whether it meets the conditions, and has any layer that is searched.

        A text that nobody labelled is no evidence that a label is rare.
        """
        if not self.layer:
            return self._admitted
        gold = [self.layer in info.gold_layers for info in self.corpus.info]
        computed = self.layer in self.corpus.layers and not any(gold)
        labelled: Bools = (np.array(gold, bool) | computed)[self.corpus.document_of]
        return labelled & self._admitted

    def column(self, key: str) -> KeyColumn:
        """Return a key's value for each hit."""
        if is_sentence_key(key):
            if learned := self._learned(key):
                return learned.at(self.starts)
            return list(map(sentence_column(self.corpus, key).__getitem__, self.sentences.tolist()))
        if key == "text":
            return _slices(self.morphemes.body, self.starts, self.ends)
        if match := NEIGHBOUR_KEY.fullmatch(key):
            key = match["key"] or "text"
            if key not in (*SPAN_KEYS, *self.corpus.columns) and role_of(key) == "text":
                key = "whole"  # the name of a table's column of text
            return self._span_column(key, *self._neighbours(match["path"], key))
        if match := _MORPHEME_KEY.fullmatch(key):
            field = KEYS[match["field"]] if match["field"] else self.compiled.variables.get(match["variable"])
            return [self._field(field or "surf", spans) for spans in self._morpheme_spans(match)]
        if self.layer:
            return [self.layer if key == "rule" else label or "" for label in self.labels]
        if key == "output":
            return [self.firings.output(number) or "" for number in self.numbers.tolist()]
        rules = map(self.firings.ruleset.rules.__getitem__, self.firings.rules[self.numbers].tolist())
        return [rule.name if key == "rule" else rule.category for rule in rules]

    def places(self) -> dict[str, Any]:
        """Return the columns that all hits have: where each is in its file, and its text."""
        documents = [self.corpus.info[document] for document in self.documents.tolist()]
        starts, ends = self.corpus.source_spans(self.starts, self.ends)
        return {
            "file": [info.source.name for info in documents],
            "document": [info.name for info in documents],
            "sentence": (self.corpus.positions[self.sentences] + 1).tolist(),
            "start": starts.tolist(),
            "end": ends.tolist(),
            "text": self.column("text"),
        }

    def context(self, characters: int) -> tuple[list[str], list[str]]:
        """Return each hit's left and right context within its document, with a space between sentences."""
        corpus = self.corpus
        if not len(self.starts):
            return [], []
        spaced = np.insert(code_points(self.morphemes.body), corpus.bounds[1:], ord(" "))
        body = spaced.tobytes().decode("utf-32-le", "surrogatepass")
        edges = corpus.document_offsets + corpus.document_bounds
        starts, ends = self.starts + self.sentences, self.ends + self.last_sentences
        return (
            _slices(body, np.maximum(starts - characters, edges[self.documents]), starts),
            _slices(body, ends, np.minimum(ends + characters, edges[self.documents + 1] - 1)),
        )

    def _neighbours(self, path: str, key: str) -> tuple[Ints, Ints]:
        """Return each hit's partner if the query has that relation, and else its nearest neighbour."""
        if path in self.compiled.partners:
            return partner_spans(self.firings.partners, path, self.numbers)
        needs_bunsetsu = any(node.between_bunsetsu for node in path_relations(path))
        ruleset = self.compiled.ruleset_for(self.corpus, self.workspace, needs_bunsetsu)
        ruleset = ruleset.only(rule for rule in ruleset.rules if rule.label == BUNSETSU)
        is_parsed = needs_bunsetsu and self.morphemes.heads is not None
        if is_parsed and not sentences_with(BUNSETSU_EDGES, self.corpus, ruleset).any():
            raise input_error(f"the key {path} needs bunsetsu", describe_need(BUNSETSU_EDGES)[1])
        return nearest_spans(context_of(run_rules(ruleset, self.corpus), self.corpus), path, self.stop, key)

    def _span_column(self, key: str, starts: Ints, ends: Ints) -> KeyColumn:
        """Return a key's value for some spans of morphemes, or None for an empty one."""
        morphemes, rows = self.morphemes, np.flatnonzero(starts < ends)
        column, starts, ends = np.full(len(starts), None), starts[rows], ends[rows]
        if key == "whole":
            sentences = morphemes.sentence_of[starts]
            starts, ends = morphemes.bounds[sentences], morphemes.bounds[sentences + 1]
        if key in ("text", "whole"):
            column[rows] = _slices(morphemes.body, morphemes.starts[starts], morphemes.ends[ends - 1])
        elif key in KEYS:
            spans = zip(starts.tolist(), ends.tolist(), strict=True)
            column[rows] = [self._field(KEYS[key], [span]) for span in spans]
        elif key == "sentence":
            column[rows] = (self.corpus.positions[morphemes.sentence_of[starts]] + 1).astype(str).tolist()
        else:
            cells = self.sentence_column(key)
            column[rows] = [cells[sentence] for sentence in morphemes.sentence_of[starts].tolist()]
        return list(column)

    def _morpheme_spans(self, match: re.Match[str]) -> list[list[tuple[int, int]]]:
        if match["variable"]:
            return [bound.get(match["variable"], []) for bound in self._bindings]
        if not match["side"]:
            return [[span] for span in zip(self.first.tolist(), self.stop.tolist(), strict=True)]
        places = (
            self.first - int(match["steps"]) if match["side"] == "L" else self.stop + int(match["steps"]) - 1
        )
        bounds = self.morphemes.bounds
        inside = (places >= bounds[self.sentences]) & (places < bounds[self.last_sentences + 1])
        return [[(i, i + 1)] * within for i, within in zip(places.tolist(), inside.tolist(), strict=True)]

    def _field(self, field: str, spans: list[tuple[int, int]]) -> str:
        if field == "surf":
            return "".join([self.morphemes.wording(*span) for span in spans])
        return " ".join([self.morphemes.field(field, i) for span in spans for i in range(*span)])

    @cached_property
    def _bindings(self) -> list[Bindings]:
        return list(map(self.firings.bindings, self.numbers.tolist()))


def _passing(column: KeyColumn, key: str, values: Sequence[str], wanted: bool) -> Bools:
    """Tell which cells have one of some values, or if not `wanted` none. A missing cell never passes.

    Width is folded. A tag may be given by some of its levels, and a file or document by its name's end.
    """
    folded = [fold(value).strip() for value in values]
    is_tag = (
        ":" in key and not key.startswith(COLUMN) and KEYS.get(key.rpartition(":")[2]) in HIERARCHICAL_FIELDS
    )
    separators = "/\\#" if key in ("file", "document") else ""
    endings = tuple(separator + value for separator in separators for value in folded)

    def matches(cell: str) -> bool:
        if is_tag:
            return (
                any(has_levels(tag, value) for tag in cell.split(" ") for value in folded) or cell in folded
            )
        return cell in folded or cell.endswith(endings)

    verdicts = {cell: cell is not None and matches(fold(cell).strip()) == wanted for cell in set(column)}
    return np.fromiter(map(verdicts.__getitem__, column), bool, len(column))


def _slices(text: str, starts: Ints, ends: Ints) -> list[str]:
    return [text[start:end] for start, end in zip(starts.tolist(), ends.tolist(), strict=True)]
