"""What fired: each sentence's morphemes, a bar under every firing, and a key with file and line."""

from __future__ import annotations

from bisect import bisect_right
from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import accumulate, groupby

from rich.cells import cell_len

from workbench.arrays import Ints
from workbench.corpus.corpus import CORRECTIONS, Corpus
from workbench.corpus.morphemes import Morphemes
from workbench.pipeline.results import partner_records
from workbench.pipeline.tracing import file_address
from workbench.rules.firings import Firing
from workbench.rules.matching.competition import reason_for_win
from workbench.rules.rule import Rule
from workbench.views.console import Screen, clipped
from workbench.views.lines import Line, justified, width, wrapped

COLOURS = ("cyan", "green", "yellow", "blue", "magenta", "red")
INDENT = 5


def trace_lines(corpus: Corpus, shown: Ints, sentences: Sequence[int], screen: Screen) -> Iterator[Line]:
    """Yield a chart and a key for each of a file's `sentences`, with the firings at the indices `shown`."""
    groups = groupby(map(corpus.firings.__getitem__, shown.tolist()), lambda firing: firing.sentence)
    by_sentence = {sentence: list(group) for sentence, group in groups}
    if not sentences:
        yield [(f"{file_address(corpus)}: nothing fired", "dim")]
    for sentence in sentences:
        firings = by_sentence.get(sentence, [])
        paraphrases_first = sorted(firings, key=lambda firing: firing.output is None)
        by_rule: dict[Rule, list[Firing]] = {}
        for firing in paraphrases_first:
            by_rule.setdefault(firing.rule, []).append(firing)
        keys = {rule: key for key, rule in enumerate(by_rule, 1)}
        number, address = (
            corpus.positions[sentence] + 1,
            corpus.documents[corpus.document_of[sentence]].address,
        )
        yield from justified([(f"Sentence {number}", "bold")], [(address, "dim")], screen)
        yield []
        bars = [(firing, keys[firing.rule]) for firing in firings]
        yield from chart(corpus.morphemes, sentence, bars, screen)
        yield from _correction_lines(corpus, sentence, screen) if CORRECTIONS in corpus.layers else ()
        for rule, key in keys.items():
            yield from _key(rule, key, by_rule[rule], corpus, screen)
        yield [] if firings else [("nothing fired", "dim")]


def _correction_lines(corpus: Corpus, sentence: int, screen: Screen) -> Iterator[Line]:
    spans = corpus.spans(CORRECTIONS)
    for row in range(*spans.starts.searchsorted(corpus.bounds[sentence : sentence + 2]).tolist()):
        file, line, before, after = (spans.columns[key][row] for key in ("file", "line", "before", "after"))
        heading = [("  *  ", ""), ("correction", "bold"), (f": {spans.labels[row]}", "")]
        yield from justified(heading, [(f"{file}:{line}", "dim")], screen)
        yield from wrapped([(before, ""), (" => ", "dim"), (after, "bold")], INDENT, screen)


def chart(
    morphemes: Morphemes, sentence: int, bars: list[tuple[Firing, int]], screen: Screen
) -> Iterator[Line]:
    """Yield a sentence's morphemes with a bar under each firing. ASCII bars are as wide in every terminal."""
    bars = sorted(bars, key=lambda bar: (bar[0].lost_to is not None, bar[0].end - bar[0].start))
    for row, edges, lines in morpheme_rows(
        morphemes, range(*morphemes.bounds[sentence : sentence + 2].tolist()), screen
    ):
        yield from lines
        yield from _bars(row, edges, bars)


def morpheme_rows(
    morphemes: Morphemes, shown: range, screen: Screen
) -> Iterator[tuple[range, list[int], list[Line]]]:
    """Yield for each screen row its morphemes, their start columns, and its lines of surfaces and tags."""
    if not shown:
        return
    body, all_tags, part = morphemes.body, morphemes.vocabulary["pos"], slice(shown.start, shown.stop)
    columns = (column[part].tolist() for column in (morphemes.starts, morphemes.ends, morphemes.types))
    cells = [
        _cell(body[start:end], all_tags[code], screen.width)
        for start, end, code in zip(*columns, strict=True)
    ]
    surfaces, tags, sizes = zip(*cells, strict=True)
    edges, first = [0, *accumulate(sizes)], 0
    while first < len(cells):
        stop = max(bisect_right(edges, edges[first] + screen.width + 1) - 1, first + 1)
        lines = [
            [("".join(surfaces[first:stop]).rstrip(" "), "bold")],
            [("".join(tags[first:stop]).rstrip(" "), "dim")],
        ]
        yield shown[first:stop], [0, *accumulate(sizes[first:stop])], lines
        first = stop


@lru_cache(maxsize=1 << 14)
def _cell(surface: str, pos: str, screen_width: int) -> tuple[str, str, int]:
    """Return a morpheme's surface and the first level of its tag, padded to one width, and that width."""
    surface, tag = clipped(surface, screen_width - 1), pos.partition("-")[0]
    size = max(cell_len(surface), cell_len(tag), 3) + 1
    return surface + " " * (size - cell_len(surface)), tag + " " * (size - cell_len(tag)), size


def _bars(row: range, edges: list[int], bars: list[tuple[Firing, int]]) -> Iterator[Line]:
    first, stop = row.start, row.stop
    lanes: list[list[tuple[int, int, tuple[str, str]]]] = []
    taken = [0] * len(bars)  # the columns of each lane, as bits
    for firing, key in bars:
        start, end = firing.start, firing.end
        if end <= first or start >= stop:
            continue
        left, right = (
            edges[start - first if start > first else 0],
            edges[end - first if end < stop else -1] - 1,
        )
        lane, columns = 0, (2 << right) - (1 << left)
        while taken[lane] & columns:
            lane += 1
        if not taken[lane]:
            lanes.append([])
        taken[lane] |= columns
        lanes[lane].append(
            (left, right, _bar(firing.rule.label, key, right - left, firing.lost_to is None, end > stop))
        )
    for pieces in lanes:
        line: Line = []
        column = 0
        for left, right, bar in sorted(pieces):
            line += (" " * (left - column), ""), bar
            column = right
        yield line
    yield []


@lru_cache(maxsize=1 << 14)
def _bar(label: str, key: int, cells: int, has_won: bool, goes_on: bool) -> tuple[str, str]:
    """Return the text and style of a bar, which names its label if there is room."""
    name = f"{key} {label} " if cell_len(label) + 6 < cells else str(key)
    bar = name + ("=" if has_won else ".") * (cells - cell_len(name))
    return bar[:-1] + ">" if goes_on and bar[-1] in "=." else bar, _colour(key) if has_won else "dim"


def _key(rule: Rule, key: int, firings: list[Firing], corpus: Corpus, screen: Screen) -> Iterator[Line]:
    heading, place, room = _heading(rule, key, screen.width)
    bare = [
        firing.text
        for firing in firings
        if firing.lost_to is None and firing.output is None and not (firing.bindings or firing.partners)
    ]
    if len(bare) == len(firings) and (gap := room - width(brief := [(f"  {' / '.join(bare)}", "")])) >= 2:
        yield [*heading, *brief, (" " * gap, ""), *place]
        return
    yield from justified(heading, place, screen)
    if bare:
        yield from wrapped([(" / ".join(bare), "")], INDENT, screen)
    for firing in firings:
        if firing.lost_to is not None:
            winner = corpus.firings[firing.lost_to]
            yield from wrapped(
                [
                    (firing.text, "dim"),
                    (f"  lost to {winner.rule.name}", "dim"),
                    (f" ({reason_for_win(winner, firing.rule, firing.text)})", "dim"),
                ],
                INDENT,
                screen,
            )
        elif firing.output is not None or firing.bindings or firing.partners:
            yield from wrapped([(firing.text, "")], INDENT, screen)
            yield from _bindings(firing, corpus.morphemes, screen)
            for partner in partner_records(corpus, firing.partners):
                yield from wrapped([(str(partner), "")], INDENT + 2, screen)
            if firing.output is not None:
                yield from wrapped([("=> ", "dim"), (firing.output, "bold")], INDENT, screen)


@lru_cache(maxsize=4096)
def _heading(rule: Rule, key: int, screen_width: int) -> tuple[Line, Line, int]:
    """Return the left and the right end of a rule's line in the key, and the room between them."""
    heading = [(f"{key:3}  ", _colour(key)), (rule.label, f"bold {_colour(key)}")]
    heading += [(f": {rule.short_name}", "")] if rule.short_name != rule.label else []
    place = [(rule.place.file_and_line, "dim")]
    return heading, place, screen_width - width(heading) - width(place)


def _bindings(firing: Firing, morphemes: Morphemes, screen: Screen) -> Iterator[Line]:
    """Yield what each variable bound. Variables that bound the same morphemes share a line."""
    names: dict[tuple[tuple[int, int], ...], list[str]] = {}
    for variable, spans in sorted(firing.bindings.items(), key=lambda item: item[1]):
        names.setdefault(tuple(spans), []).append(variable)
    for shared, variables in names.items():
        bound = " / ".join(morphemes.wording(*span) for span in shared)
        yield from wrapped([(f"{' '.join(variables)} = ", "dim"), (bound, "")], INDENT + 2, screen)


def _colour(key: int) -> str:
    return COLOURS[(key - 1) % len(COLOURS)]
