"""Morphemes in columns. Each distinct morpheme stands once, in a vocabulary, and is known by number."""

from __future__ import annotations

from bisect import bisect_left, bisect_right
from collections.abc import Callable, Collection, Hashable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import count
from pathlib import Path
from typing import Any, NamedTuple, TypeVar

import numpy as np

from workbench.arrays import Bools, Ints, bounds_of, code_points, expand_ranges, memoized
from workbench.corpus.layers import concatenate_bounds, concatenate_shifted

FIELDS = ("surf", "pos", "ctype", "cform", "base", "lemma", "reading", "pron", "origin")
"""Surface, tag, 活用型, 活用形, 書字形基本形, 語彙素, 語彙素読み, pronunciation and 語種."""

OPTIONAL_FIELDS = ("bunsetsu", "deprel", "upos", "luw", "luw-pos", "luw-lemma")
"""What only an analysed corpus gives: the position in the bunsetsu (B or I), the dependency relation, the
universal part of speech, and the position (B or I), tag and lemma of the long unit word (長単位)."""

UNPARSED = -(2**30)
"""In `Morphemes.heads`, marks a morpheme of a sentence that has no dependency parse."""

T = TypeVar("T")


class Dictionaries(NamedTuple):
    """The folder of a UniDic, or None for the built-in one, and the file of a compiled user dictionary."""

    unidic: Path | None = None
    user: Path | None = None


DEFAULT_DICTIONARIES = Dictionaries()


@dataclass(frozen=True, eq=False)
class Vocabulary:
    """The distinct morphemes ("types") of some texts, folded. A field that a type lacks is empty."""

    size: int
    packed: Mapping[str, str]
    """Each field's values joined by line feeds: a field that nothing reads is never split.
    An optional field that no type has is left out."""
    dictionaries: Dictionaries = DEFAULT_DICTIONARIES
    """The dictionaries of the analysis, for code that must analyse more text alike."""
    _derived: dict[Hashable, Any] = field(default_factory=dict, repr=False)

    def __reduce__(self) -> tuple[Any, ...]:
        return Vocabulary, (self.size, self.packed, self.dictionaries)

    def __getitem__(self, name: str) -> list[str]:
        """Return one field of every type."""
        return self.derived(("column", name), lambda: self._joined(name).split("\n")[: self.size])

    def _joined(self, name: str) -> str:
        return self.packed.get(name, "\n" * (self.size - 1)) if name in OPTIONAL_FIELDS else self.packed[name]

    @classmethod
    def concatenate(cls, vocabularies: Sequence[Vocabulary]) -> Vocabulary:
        """Return the types of several vocabularies, one vocabulary after the other."""
        if len(vocabularies) == 1:
            return vocabularies[0]
        names = dict.fromkeys(name for vocabulary in vocabularies for name in vocabulary.packed)
        filled = [vocabulary for vocabulary in vocabularies if vocabulary.size]
        packed = {name: "\n".join(vocabulary._joined(name) for vocabulary in filled) for name in names}
        return cls(sum(vocabulary.size for vocabulary in filled), packed, vocabularies[-1].dictionaries)

    @cached_property
    def base_forms(self) -> list[str]:
        """The `org` of every type. It is empty for an unknown word, whose `org` is its surface as written."""
        rows = zip(self["surf"], self["base"], self["origin"], strict=True)
        return [base if origin or base != surface else "" for surface, base, origin in rows]

    @property
    def optional_fields(self) -> list[str]:
        """The optional fields that some type has."""
        return [name for name in OPTIONAL_FIELDS if name in self.packed]

    def coded(self, name: str) -> tuple[dict[str, int], Ints]:
        """A number for each distinct value of a field, and that number for every type."""

        def code() -> tuple[dict[str, int], Ints]:
            numbers: dict[str, int] = {}
            return numbers, np.fromiter(map(numbers.setdefault, self[name], count()), np.intp, self.size)

        return self.derived(("coded", name), code)

    def having(self, name: str, values: Collection[str]) -> list[int]:
        """Return the types whose field has one of some non-empty values, without splitting the field."""
        text, breaks, keys, order = self.derived(("index", name), lambda: self._index(name))
        types = []
        for value in values:
            key = _key(len(value), ord(value[0]), ord(value[-1]))
            for index in order[bisect_left(keys, key) : bisect_right(keys, key)]:
                types += [index] * text.startswith(value, breaks[index] + 1)
        return types

    def _index(self, name: str) -> tuple[str, memoryview, memoryview, memoryview]:
        """Return a field's lines, the offset before each, their sorted `_key`s, and the type of each key."""
        text = f"\n{self._joined(name)}\n"
        codes = code_points(text)
        breaks = np.flatnonzero(codes == ord("\n"))
        keys = _key(np.diff(breaks) - 1, codes[breaks[:-1] + 1].astype(np.int64), codes[breaks[1:] - 1])
        order = np.argsort(keys)
        return text, breaks.data, keys[order].data, order.data

    def derived(self, key: Hashable, compute: Callable[[], T]) -> T:
        """Something computed once for all the texts that share this vocabulary."""
        return memoized(self._derived, key, compute)


def _key(length: Any, first: Any, last: Any) -> Any:
    """Pack the length of a value with its first and last code point, which few other values share."""
    return length << 42 | first << 21 | last


_NO_TYPES = Vocabulary(0, dict.fromkeys(FIELDS, ""))


@dataclass(frozen=True, eq=False)
class Morphemes:
    """The morphemes of a row of sentences."""

    vocabulary: Vocabulary
    body: str
    """The sentences end to end, as written."""
    types: Ints
    starts: Ints
    ends: Ints
    """Morpheme i is `body[starts[i]:ends[i]]`, and is of type `types[i]` in the vocabulary."""
    bounds: Ints
    """Sentence i has the morphemes from `bounds[i]` up to `bounds[i + 1]`."""
    heads: Ints | None = None
    """Morpheme i depends on morpheme `i + heads[i]` of the same sentence. A root has 0, and a morpheme
    without a parse `UNPARSED`. None if no sentence has a parse."""

    def __len__(self) -> int:
        return len(self.types)

    @cached_property
    def sentence_of(self) -> Ints:
        """The sentence that each morpheme is in."""
        return np.repeat(np.arange(len(self.bounds) - 1), np.diff(self.bounds))

    @cached_property
    def sentence_edges(self) -> Bools:
        """Whether a sentence starts or ends before each morpheme, and after the last."""
        edges = np.zeros(len(self) + 1, bool)
        edges[self.bounds] = True
        return edges

    def covering(self, starts: Ints, ends: Ints) -> tuple[Ints, Ints]:
        """Return the spans of morphemes that cover some spans of the body's characters."""
        return np.searchsorted(self.ends, starts, "right"), np.searchsorted(self.starts, ends)

    def wording(self, start: int, end: int) -> str:
        """A non-empty span of morphemes, as written."""
        return self.body[self.starts.item(start) : self.ends.item(end - 1)]

    def field(self, name: str, index: int) -> str:
        """Return one field of one morpheme as the user sees it. `head` is the head's `id`, or 0."""
        if name == "id":
            return str(index - self.bounds[self.sentence_of[index]] + 1)
        if name == "head":
            distance = UNPARSED if self.heads is None else int(self.heads[index])
            return "" if distance == UNPARSED else self.field("id", index + distance) if distance else "0"
        code = int(self.types[index])
        if name == "org":
            return self.vocabulary.base_forms[code] or self.wording(index, index + 1)
        return self.wording(index, index + 1) if name == "surf" else self.vocabulary[name][code]

    @classmethod
    def empty(cls, body: str, sentence_count: int) -> Morphemes:
        """Return the layer of a text whose sentences have no morphemes yet."""
        nothing = np.zeros(0, np.intp)
        return cls(_NO_TYPES, body, nothing, nothing, nothing, np.zeros(sentence_count + 1, np.intp))

    def filled(self, other: Morphemes, sentences: Ints) -> Morphemes:
        """Return these morphemes, with those of `other`, of the same body, for some of the sentences."""
        both = Morphemes.concatenate([self, other], np.zeros(2, np.intp))
        order = np.arange(len(self.bounds) - 1)
        order[sentences] = len(order) + np.arange(len(sentences))
        return replace(both.select(order), body=self.body)

    def select(self, sentences: Ints) -> Morphemes:
        """Only some sentences, numbered anew. Offsets still count in the whole body."""
        rows, _ = expand_ranges(self.bounds[sentences], self.bounds[sentences + 1])
        bounds = bounds_of(np.diff(self.bounds)[sentences])
        return Morphemes(
            self.vocabulary,
            self.body,
            self.types[rows],
            self.starts[rows],
            self.ends[rows],
            bounds,
            None if self.heads is None else self.heads[rows],
        )

    @classmethod
    def concatenate(cls, layers: Sequence[Morphemes], offsets: Ints) -> Morphemes:
        """Join the morphemes of several corpora, whose vocabularies may differ."""
        vocabularies = list(dict.fromkeys(layer.vocabulary for layer in layers))
        firsts = dict(
            zip(vocabularies, bounds_of([each.size for each in vocabularies]).tolist(), strict=False)
        )
        heads = None
        if any(layer.heads is not None for layer in layers):
            heads = np.concatenate(
                [np.full(len(layer), UNPARSED) if layer.heads is None else layer.heads for layer in layers]
            )
        return cls(
            Vocabulary.concatenate(vocabularies),
            "".join(layer.body for layer in layers),
            concatenate_shifted(
                [layer.types for layer in layers], np.array([firsts[layer.vocabulary] for layer in layers])
            ),
            concatenate_shifted([layer.starts for layer in layers], offsets),
            concatenate_shifted([layer.ends for layer in layers], offsets),
            concatenate_bounds([layer.bounds for layer in layers]),
            heads,
        )

    def slice(self, sentences: range, characters: range) -> Morphemes:
        """Return the morphemes of consecutive sentences, which fill `characters`, counted from 0 again."""
        bounds = self.bounds[sentences.start : sentences.stop + 1]
        rows = slice(bounds[0], bounds[-1])
        return Morphemes(
            self.vocabulary,
            self.body[characters.start : characters.stop],
            self.types[rows],
            self.starts[rows] - characters.start if characters.start else self.starts[rows],
            self.ends[rows] - characters.start if characters.start else self.ends[rows],
            bounds - bounds[0],
            None if self.heads is None else self.heads[rows],
        )


def describe_changes(old: Morphemes, new: Morphemes, starts: Ints, ends: Ints) -> tuple[list[str], list[str]]:
    """Return some spans of a body in two analyses, each written as `この/連体詞 を/助詞-格助詞`.

    Where the surfaces and tags are the same, the other fields that differ follow them.
    """
    sides, described = (old, new), (list[str](), list[str]())
    for span in zip(starts.tolist(), ends.tolist(), strict=True):
        rows = [range(*side.starts.searchsorted(span).tolist()) for side in sides]
        values = [
            {name: [side.field(name, index) for index in indices] for name in FIELDS}
            for side, indices in zip(sides, rows, strict=True)
        ]
        differing = [name for name in FIELDS if values[0][name] != values[1][name]]
        for fields, texts in zip(values, described, strict=True):
            words = [f"{surface}/{tag}" for surface, tag in zip(fields["surf"], fields["pos"], strict=True)]
            if not {"surf", "pos"}.intersection(differing):
                words += [f':{name} "{"|".join(fields[name])}"' for name in differing]
            texts.append(" ".join(words))
    return described
