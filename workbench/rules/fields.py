"""Tests of a morpheme's fields, evaluated once for each distinct morpheme."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable, Mapping
from functools import lru_cache

import numpy as np

from workbench.analysis.normalization import fold
from workbench.arrays import Bools
from workbench.corpus.morphemes import FIELDS, OPTIONAL_FIELDS, Vocabulary
from workbench.errors import Location
from workbench.rules.patterns import FieldTest
from workbench.rules.syntax.forms import RuleError

KEYS = {key: key for key in (*FIELDS, "org", "id", *OPTIONAL_FIELDS)} | {
    "書字形": "surf",
    "発音形": "pron",
    "品詞": "pos",
    "活用型": "ctype",
    "活用形": "cform",
    "書字形基本形": "base",
    "語彙素": "lemma",
    "語彙素読み": "reading",
    "語種": "origin",
}
"""Each key that a rule may write, and the field that it tests."""

HIERARCHICAL_FIELDS = frozenset({"pos", "ctype", "cform", "luw-pos"})
"""The fields whose values are levels joined by hyphens, such as 名詞-普通名詞-一般."""


def value_test(key: str, values: Iterable[str], place: Location) -> FieldTest:
    """Return a test that a field has one of some values, which are normalised as the text is."""
    folded = frozenset(map(fold, values))
    if not folded or "" in folded:
        raise RuleError(place, "an empty value never matches", "Write the text to look for.")
    if max(map(len, folded)) > 200:
        raise RuleError(place, "a value has at most 200 characters", "Look for a missing quote or comma.")
    if key == "id" and not all(value.isascii() and value.isdigit() and len(value) < 9 for value in folded):
        raise RuleError(place, ":id takes a number", "Write (:id 1) for a sentence's first morpheme.")
    return FieldTest(key, folded, place=place)


def regex_test(key: str, regex: str, place: Location) -> FieldTest:
    """Return a test that a whole field matches a regular expression in RE2 syntax."""
    import re2

    if key == "id":
        raise RuleError(place, ":id takes a number", "Write (:id 1) for a sentence's first morpheme.")
    # Fields hold narrow ASCII, so a full-width ？ stands for a literal ?.
    regex = re.sub(r"[^\0-}]+", lambda found: re.sub(r"[!-/:-@\[-`{-}]", r"\\\g<0>", fold(found[0])), regex)
    try:
        _line_matcher(regex)
    except re2.error as error:
        reason = error.args[0].decode(errors="replace")
        remedy = "RE2 syntax applies, which has no look-around or back-references."
        raise RuleError(place, f"this regular expression is wrong: {reason}", remedy) from None
    return FieldTest(key, regex=regex, place=place)


def has_levels(tag: str, levels: str) -> bool:
    """Return whether a hyphenated tag contains the given levels, whole and in a row."""
    return f"-{levels}-" in f"-{tag}-"


def types_passing(test: FieldTest, vocabulary: Vocabulary) -> Bools:
    """Return which types of a vocabulary pass a test of any field but `id`."""
    if test.key == "org":
        return _types_passing_field(test, "base", vocabulary) | _types_passing_field(
            test, "lemma", vocabulary
        )
    return _types_passing_field(test, test.key, vocabulary)


def values_passing(test: FieldTest, values: Mapping[str, object]) -> Iterable[str]:
    """Return the keys of a mapping that are among a test's values, or that match its regular expression."""
    if test.regex is None:
        return values.keys() & test.values
    return _line_matcher(test.regex)("\n".join(values)) if values else ()


def _types_passing_field(test: FieldTest, field: str, vocabulary: Vocabulary) -> Bools:
    accepted = np.zeros(vocabulary.size, bool)
    if test.regex is None and field not in HIERARCHICAL_FIELDS and "" not in test.values:
        accepted[vocabulary.having(field, test.values)] = True
        return accepted
    numbers, codes = vocabulary.coded(field)
    values: Iterable[str]
    if test.regex is None and field in HIERARCHICAL_FIELDS:
        values = (
            tag for tag in numbers for levels in test.values if levels in tag and has_levels(tag, levels)
        )
    else:
        values = values_passing(test, numbers)
    accepted[[numbers[value] for value in values]] = True
    return accepted.take(codes)


@lru_cache(maxsize=256)
def _line_matcher(regex: str) -> Callable[[str], list[str]]:
    """Return a function that lists the lines that match in full. One RE2 call for all values is fastest."""
    import re2

    options = re2.Options()
    options.log_errors, options.never_nl, options.never_capture = False, True, True
    re2.compile(regex.encode(errors="replace"), options)  # alone, so that no bracket escapes the group
    by_line = re.sub(r"\\.", lambda found: {r"\A": "^", r"\z": "$"}.get(found[0], found[0]), regex)
    compiled = re2.compile(f"(?m)^(?:{by_line})$".encode(errors="replace"), options)
    return lambda lines: [found[0].decode() for found in compiled.finditer(lines.encode())]
