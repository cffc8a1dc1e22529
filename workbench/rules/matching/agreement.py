"""Agreement: a field variable that stands twice in a pattern must have the same value in both places.

The automaton has no memory, so a sentence is copied once for each assignment of values to the variables,
and in each copy a variable is an ordinary test for its value. A relation hands the values on to its targets.
Pairs of numbers, such as a sentence and the code of a value, are packed into one integer, to be sorted.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping
from functools import reduce
from itertools import count

import numpy as np

from workbench.arrays import Ints, distinct, expand_ranges
from workbench.corpus.morphemes import Vocabulary
from workbench.errors import Problem, WorkbenchError
from workbench.rules.matching.context import EMPTY, MatchContext, cached_on_instance
from workbench.rules.matching.links import links_of, sources_in
from workbench.rules.matching.prefilter import candidate_sentences
from workbench.rules.matching.sentence_buffer import batches
from workbench.rules.patterns import And, MorphemePattern, Pattern, Relation, required_elements, walk

MAX_COPIED_MORPHEMES = 20_000_000
"""The most morphemes in all the copies of one sentence, which bounds the time that it takes."""
MAX_CARRIED = 5_000_000
"""The most pairs of a sentence and a set of values that a relation carries at a time."""
LOW_HALF = 0xFFFFFFFF
"""The mask of the second number of a packed pair."""

_SENTENCES_AT_A_TIME = 500
"""For variables that take their values from other sentences, which may offer very many."""


def value_codes(vocabulary: Vocabulary, key: str) -> Ints:
    """Return a code for each type's value of a field. All fields share the codes; -1 means empty."""
    codes: dict[str, int] = vocabulary.derived("values", lambda: {"": -1})
    column = vocabulary["base" if key == "org" else key]
    unused: Iterator[int] = vocabulary.derived("unused codes", lambda: count(1))
    return vocabulary.derived(
        ("values", key), lambda: np.fromiter(map(codes.setdefault, column, unused), np.intp, len(column))
    )


def assignments(
    pattern: Pattern, context: MatchContext, sentences: Ints, batch_size: int, given: Mapping[str, Ints]
) -> Iterator[tuple[Ints, dict[str, Ints]]]:
    """Yield batches of sentence copies: the sentence of each copy, and each variable's value in it.

    `given` are the values that are already fixed for each of `sentences`. All the copies of a sentence
    are in one batch. After its first sentence, a batch has at most `batch_size` positions.
    """
    variables = [variable for variable in pattern.agreeing if variable not in given]
    is_local = not pattern.discourse_tests or all(_required_nodes(pattern, name) for name in variables)
    size = len(sentences) + 1 if is_local else _SENTENCES_AT_A_TIME
    for first in range(0, len(sentences), size):
        chunk = sentences[first : first + size]
        domains = {}
        lengths = context.morphemes.bounds[chunk + 1] - context.morphemes.bounds[chunk]
        copy_counts = np.ones(len(chunk))
        for variable in variables:
            pairs = _domain(variable, pattern, context, chunk)
            bounds = np.searchsorted(pairs, np.arange(len(chunk) + 1) << 32)
            domains[variable] = pairs & LOW_HALF, bounds
            copy_counts *= np.diff(bounds)
        if (copy_counts * lengths > MAX_COPIED_MORPHEMES).any():
            raise too_many_choices(pattern)
        possible = np.flatnonzero(copy_counts)
        for batch in batches((copy_counts * (lengths + 1))[possible].astype(np.intp), batch_size):
            copies = possible[batch]
            values = {name: column[first + copies] for name, column in given.items()}
            for variable, (codes, bounds) in domains.items():
                chosen, parents = expand_ranges(bounds[copies], bounds[copies + 1])
                values = {name: column[parents] for name, column in values.items()}
                values[variable], copies = codes[chosen], copies[parents]
            yield chunk[copies], values


def candidate_targets(
    node: Relation, context: MatchContext, sources: Ints, values: Mapping[str, Ints]
) -> tuple[Ints, Ints, Ints]:
    """Return ranks of targets in which the relation's item might match, and each source's range of them.

    `values` gives variables a value for each source. A target that lacks a value which it needs is left out.
    """
    links = links_of(context, node)
    variable = next((name for name in values if _required_nodes(node.item, name)), None)
    if node.between_bunsetsu and variable is None:  # so few that trying them all is faster than a prefilter
        return links.all_ranks, links.low[sources], links.high[sources]
    pairs = _ranked_targets(context.whole, (node, variable))
    codes = values[variable] << 32 if variable else 0
    firsts, stops = codes | links.low[sources], codes | links.high[sources]
    order = np.argsort(firsts, kind="stable")  # searching in order is several times as fast
    low, high = np.empty((2, len(sources)), np.intp)
    low[order], high[order] = np.searchsorted(pairs, [firsts[order], stops[order]])
    return pairs, low, high


def too_many_choices(pattern: Pattern) -> WorkbenchError:
    """Return the error for agreeing variables that would take too long to try."""
    where = "across so long a turn" if isinstance(pattern, Relation) else "in one sentence"
    remedy = "Add tests to the elements that bind them, or use fewer."
    return WorkbenchError(
        Problem(pattern.place, f"the agreeing variables have too many choices {where}", remedy)
    )


@cached_on_instance
def _ranked_targets(context: MatchContext, key: tuple[Relation, str | None]) -> Ints:
    """Return the sorted pairs of a value that the variable can take (else 0) and the rank of a target."""
    node, variable = key
    links = links_of(context, node)
    targets = candidate_sentences(node.item, links.context)
    targets = targets[links.ranks[targets] >= 0]
    if variable is None:
        return np.sort(links.ranks[targets])
    found = _required_values(variable, node.item, links.context, targets)
    return _common(values << 32 | links.ranks[targets][owners] for owners, values in found)


def _domain(variable: str, pattern: Pattern, context: MatchContext, sentences: Ints) -> Ints:
    """Return the sorted pairs of an index into `sentences` and a value that the variable can take there."""
    if required := _required_nodes(pattern, variable):
        found = _required_values(variable, pattern, context, sentences)
        pairs = _common(owners << 32 | values for owners, values in found)
        keys = {key for node in required for key, name in node.variables if name == variable}
        if len(keys) == 1 and len(required) > 1 and not any(isinstance(node, And) for node in walk(pattern)):
            # The value must occur twice in the sentence, which few do.
            anywhere = MorphemePattern((), ((keys.pop(), variable),))
            values = np.sort(_possible_values(variable, anywhere, context, sentences))
            pairs = np.intersect1d(pairs, distinct(values[1:][values[1:] == values[:-1]]), True)
    else:
        unbound = np.arange(len(sentences)) << 32  # no field has the code 0
        pairs = distinct(np.append(unbound, _possible_values(variable, pattern, context, sentences)))
    for node in required_elements(pattern):
        if isinstance(node, Relation) and not node.negated and _required_nodes(node.item, variable):
            sources, owners = sources_in(context, node, sentences[pairs >> 32])
            _, low, high = candidate_targets(node, context, sources, {variable: pairs[owners] & LOW_HALF})
            pairs = pairs[distinct(owners[low < high])]
    return pairs


def _required_values(
    variable: str, pattern: Pattern, context: MatchContext, sentences: Ints
) -> Iterator[tuple[Ints, Ints]]:
    """Yield the `_field_values` of each use of a variable that takes part in every match."""
    for node in _required_nodes(pattern, variable):
        yield from (
            _field_values(node, key, context, sentences) for key, name in node.variables if name == variable
        )


def _common(arrays: Iterable[Ints]) -> Ints:
    return reduce(lambda common, pairs: np.intersect1d(common, pairs, True), map(distinct, arrays))


def _possible_values(variable: str, node: Pattern, context: MatchContext, sentences: Ints) -> Ints:
    """Return pairs of an index into `sentences` and a value that any use of the variable finds from there."""
    if variable not in node.variable_counts:
        return EMPTY
    if isinstance(node, MorphemePattern):
        keys = (key for key, name in node.variables if name == variable)
        found = (_field_values(node, key, context, sentences) for key in keys)
        return np.concatenate([owners << 32 | values for owners, values in found])
    if not isinstance(node, Relation):
        return np.concatenate(
            [_possible_values(variable, item, context, sentences) for item in node.children]
        )
    links = links_of(context, node)
    sources, owners = sources_in(context, node, sentences)
    # The sentences of a turn have the same targets, whose values are collected once.
    ranges, range_of = np.unique(links.low[sources] << 32 | links.high[sources], return_inverse=True)
    ranks, rows = expand_ranges(ranges >> 32, ranges & LOW_HALF)
    pairs = _possible_values(variable, node.item, links.context, links.order[ranks])
    pairs = distinct(rows[pairs >> 32] << 32 | pairs & LOW_HALF)
    low, high = np.searchsorted(pairs, [range_of << 32, (range_of + 1) << 32])
    if (high - low).sum() > MAX_CARRIED:
        raise too_many_choices(node)
    chosen, rows = expand_ranges(low, high)
    return owners[rows] << 32 | pairs[chosen] & LOW_HALF


def _field_values(
    node: MorphemePattern, key: str, context: MatchContext, sentences: Ints
) -> tuple[Ints, Ints]:
    """Return the index into `sentences`, and a field's value, of each morpheme that passes the tests."""
    codes, bounds = _values_by_sentence(context, (context.first_equal(node), key))
    indices, owners = expand_ranges(bounds[sentences], bounds[sentences + 1])
    return owners, codes[indices]


@cached_on_instance
def _values_by_sentence(context: MatchContext, use: tuple[MorphemePattern, str]) -> tuple[Ints, Ints]:
    """Return a field's value of each morpheme that passes a node's tests, and their bounds by sentence."""
    (node, key), morphemes = use, context.morphemes
    codes = value_codes(morphemes.vocabulary, key)
    found = np.flatnonzero((context.types_passing_tests(node) & (codes >= 0)).take(morphemes.types))
    return codes[morphemes.types[found]], found.searchsorted(morphemes.bounds)


def _required_nodes(pattern: Pattern, variable: str) -> list[MorphemePattern]:
    """Return the morpheme patterns with a variable that take part in every match, in its own sentence."""
    nodes = (node for node in required_elements(pattern) if isinstance(node, MorphemePattern))
    return [node for node in nodes if variable in node.variable_counts]
