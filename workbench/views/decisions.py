"""Why the models decided as they did: what spoke for and against, and what the rest of the text changed."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence

import numpy as np

from workbench.authoring.why.decisions import OutlineDecisions, PhraseDecision
from workbench.corpus.corpus import Document
from workbench.models.scorer import probability
from workbench.pipeline.results import sentence_spans
from workbench.rules.firings import Firing
from workbench.tasks.boundaries.explanation import GapDecision, Reason
from workbench.tasks.phrases.selection import Verdict
from workbench.views.console import Screen, clipped
from workbench.views.feature_names import describe_feature, describe_rule
from workbench.views.lines import Line, counted, hanging, justified, paragraph

MAX_EACH_WAY = 6
_MARGIN = 9
_REJECTIONS = {
    Verdict.LOW: "its score is below the threshold",
    Verdict.REPEATED: "it nearly repeats an earlier phrase",
    Verdict.UNRESOLVED: "it has an anaphor, and no antecedent was found",
    Verdict.VAGUE: "it is too vague to name a topic (label vague-phrase)",
}
"""The verdicts that are worded more fully than in JSON."""
_EDGE_NOTE = "A match starts or ends a sentence if no content word lies between it and that edge."


def gap_lines(
    gap: GapDecision, decisions: OutlineDecisions, everything: bool, screen: Screen
) -> Iterator[Line]:
    """Yield the explanation of one gap. With `everything`, even the smallest features are listed."""
    document, number = decisions.gaps.document, gap.sentence + 1
    verdict = ("a boundary", "bold green") if gap.boundary else ("no boundary", "bold red")
    yield from justified([(f"Before sentence {number}: ", "bold"), verdict], [(document.name, "dim")], screen)
    yield []
    for sentence in (gap.sentence - 1, gap.sentence):
        yield from _sentence(document, sentence, screen)
    yield from _score_lines(gap.reasons, gap.score, document, everything, screen)
    yield [("The whole text", "bold")]
    yield from _row(
        f"{gap.probability:.0%}",
        "probability of a boundary, given the other gaps and the usual segment lengths",
        screen,
    )
    if decisions.gaps.count or decisions.gaps.detail:
        taken = f"the {len(decisions.boundaries)} likeliest gaps are taken, as --count or --detail asks"
        yield from _row("", taken, screen)
    else:
        yield from _row(
            f"{gap.threshold:.0%}", "threshold: the least probability of a boundary in this text", screen
        )
    if gap.boundary != (gap.sentence in decisions.gaps.boundaries):
        yield from _row("", "the file's own headings overrule this: they open segments first", screen)
    if gap.rival is not None:
        yield from _row(
            "",
            f"it competes with the likelier gap before sentence {gap.rival + 1}, and so counts for less",
            screen,
        )
    yield []


def phrase_lines(
    phrase: PhraseDecision, document: Document, everything: bool, screen: Screen
) -> Iterator[Line]:
    """Yield the explanation of one phrase candidate. With `everything`, all features are listed."""
    decision = phrase.decision
    verdict = (f"phrase {phrase.number}", "bold green") if phrase.number else ("rejected", "bold red")
    yield from justified([(f"{decision.text}: ", "bold"), verdict], [(document.name, "dim")], screen)
    yield []
    yield from _sentence(document, decision.sentence, screen)
    yield from _score_lines(phrase.reasons, decision.score, document, everything, screen)
    yield [("The whole text", "bold")]
    yield from _row(
        f"{decision.threshold:+.2f}", "threshold: the least log odds of a phrase in this sentence", screen
    )
    rival = f" ({decision.rival})" if decision.rival else ""
    cause = _REJECTIONS.get(decision.verdict, decision.verdict.value)
    outcome = "chosen" if decision.verdict is Verdict.CHOSEN else f"rejected: {cause}{rival}"
    yield from _row("", outcome, screen)
    yield []


def gap_record(gap: GapDecision, document: Document) -> dict[str, object]:
    """Return the explanation of one gap for JSON."""
    ((start, _),) = sentence_spans(document, [gap.sentence], [gap.sentence + 1])
    return {
        "sentence": gap.sentence + 1,
        "start": start,
        "boundary": gap.boundary,
        "score": gap.score,
        "contributions": _contributions(gap.reasons, document),
        "decoding": {
            "alone": gap.local_probability,
            "decoded": gap.probability,
            "threshold": gap.threshold,
            "rival": None if gap.rival is None else gap.rival + 1,
        },
    }


def phrase_record(phrase: PhraseDecision, document: Document) -> dict[str, object]:
    """Return the explanation of one phrase candidate for JSON."""
    decision = phrase.decision
    start, end = document.source_span(decision.start, decision.end)
    return {
        "sentence": decision.sentence + 1,
        "start": start,
        "end": end,
        "text": decision.text,
        "phrase": phrase.number,
        "score": decision.score,
        "probability": float(probability(np.array(decision.score))),
        "contributions": _contributions(phrase.reasons, document),
        "decoding": {"cut": decision.threshold, "verdict": decision.verdict.value, "rival": decision.rival},
    }


def _contributions(reasons: Sequence[Reason], document: Document) -> list[dict[str, object]]:
    return [
        {
            "feature": reason.feature,
            "description": describe_feature(reason.feature, _firings(reason, document)),
            "amount": reason.amount,
            "firings": [
                {
                    "rule": firing.rule.name,
                    "file": firing.rule.place.file,
                    "line": firing.rule.place.line,
                    "text": firing.text,
                }
                for firing in _firings(reason, document)
            ],
        }
        for reason in reasons
    ]


def _score_lines(
    reasons: Sequence[Reason], score: float, document: Document, everything: bool, screen: Screen
) -> Iterator[Line]:
    baseline, *features = reasons
    shown: list[Reason] = []
    yield []
    for heading, sign, colour in (("For", 1, "green"), ("Against", -1, "red")):
        side = [reason for reason in features if reason.amount * sign >= (0 if everything else 0.005)]
        side = [reason for reason in side[: None if everything else MAX_EACH_WAY] if reason not in shown]
        shown += side
        yield from [[(heading, "bold")]] * bool(side)
        for reason in side:
            firings = _firings(reason, document)[: None if everything else 2]
            yield from _row(
                f"{reason.amount:+.2f}", describe_feature(reason.feature, firings), screen, colour
            )
            for rule in dict.fromkeys(firing.rule for firing in firings):
                meaning = describe_rule(rule, document.firings.ruleset)
                *lines, last = paragraph(meaning, screen, "cyan", _MARGIN + 2)
                yield from lines
                yield from justified(last, [(rule.place.file_and_line, "dim")], screen)
    if any(re.search("sentence (starts|ends) with: ", reason.feature) for reason in shown):
        yield from paragraph(_EDGE_NOTE, screen, "dim", _MARGIN)
    yield [("Score", "bold")]
    others = [reason for reason in features if reason not in shown]
    yield from _row(f"{sum(reason.amount for reason in shown):+.2f}", "the features above", screen)
    if others:
        rest = f"{counted(len(others), 'smaller feature')}, which --all lists"
        yield from _row(f"{sum(reason.amount for reason in others):+.2f}", rest, screen)
    yield from _row(f"{baseline.amount:+.2f}", describe_feature(baseline.feature), screen)
    total = f"total in log odds, which is a probability of {probability(np.array(score)):.0%}"
    yield from _row(f"{score:+.2f}", total, screen, "bold")


def _firings(reason: Reason, document: Document) -> list[Firing]:
    return [document.firings[number] for number in dict.fromkeys(reason.firings)]


def _sentence(document: Document, number: int, screen: Screen) -> Iterator[Line]:
    return _row(
        str(number + 1), clipped(document.sentence(number), 3 * (screen.width - _MARGIN)), screen, "dim"
    )


def _row(figure: str, words: str, screen: Screen, style: str = "") -> Iterator[Line]:
    return hanging([(f"{figure:>{_MARGIN - 2}}  ", style)], [(words, "")], screen)
