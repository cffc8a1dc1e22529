"""Drafted rules as a rule file, as a lexicon and as JSON."""

from __future__ import annotations

import json
from collections.abc import Iterator
from typing import Any

from workbench.authoring.drafting.patterns import joined
from workbench.authoring.drafting.report import Draft, DraftedClass, DraftedRule, DraftScore
from workbench.authoring.statistics import log_likelihood
from workbench.rules.syntax.formatting import format_rules
from workbench.rules.syntax.notation import quote
from workbench.views.lines import counted


def rules_text(draft: Draft) -> str:
    """Return the draft as a formatted rule file, with its figures in comments."""
    blocks = [_comments(";", _header(draft))]
    for drafted in draft.classes:
        blocks.append(_comments(";;", _class_notes(drafted)))
        for rule in drafted.rules:
            doc = _printable(f"{rule.pattern.gloss}: a sign that {drafted.target.description}.")
            parts = [
                f"(defrule {rule.name}",
                f":doc {quote(doc)}",
                f":label {draft.label} :class {drafted.name}",
            ]
            parts.append(f":in ({rule.pattern})")
            for key, texts in (("examples", rule.examples), ("counter-examples", rule.counter_examples)):
                parts += [f":{key} (" + "\n".join(map(quote, texts)) + ")"] * bool(texts)
            blocks.append(_comments(";", _rule_notes(draft, drafted, rule)) + "\n".join(parts) + ")\n")
    return format_rules("\n".join(blocks), "draft")


def lexicon_text(draft: Draft) -> str:
    """Return the draft as a whole lexicon. One for boundaries takes its label from its file's name."""
    lines = [_comments("#", _header(draft)).rstrip(), "description: Drafted from examples."]
    lines += [f"label: {_scalar(draft.label)}"] * (draft.items.label != "boundary")
    lines += ["classes:" if draft.rules else "classes: {}"]
    for drafted in draft.classes:
        lines.append(_comments("  #", _class_notes(drafted)).rstrip())
        if not drafted.rules:
            continue
        contexts = [rule.pattern.contexts for rule in drafted.rules]
        shared = {side: row for side, row in contexts[0].items() if all(c.get(side) == row for c in contexts)}
        description = _printable(f"Signs that {drafted.target.description}.")
        lines += [f"  {_scalar(drafted.name)}:", f"    description: {_scalar(description)}"]
        lines += [*(f"    {side}: {_scalar(row)}" for side, row in shared.items()), "    entries:"]
        for rule, context in zip(drafted.rules, contexts, strict=True):
            fields = "".join(
                f", {side}: {_scalar(row)}" for side, row in context.items() if side not in shared
            )
            entry = f"{{text: {_scalar(_wording(rule))}{fields}}}" if fields else _scalar(_wording(rule))
            lines += [
                *_comments("      #", _rule_notes(draft, drafted, rule)).splitlines(),
                f"      - {entry}",
            ]
        lines += ["    examples:", *(f"      - {_scalar(rule.examples[0])}" for rule in drafted.rules)]
        others = dict.fromkeys(text for rule in drafted.rules for text in rule.counter_examples[:1])
        lines += ["    counter-examples:"] * bool(others) + [f"      - {_scalar(text)}" for text in others]
    return "\n".join(lines) + "\n"


def draft_record(draft: Draft, lexicon: bool) -> dict[str, Any]:
    """Return the draft as JSON gives it, with the text of its file as `source`."""
    classes = [
        {
            "class": drafted.target.name,
            "held_out": _score_record(drafted.held_out),
            **({"tentative": True} if drafted.is_tentative and drafted.rules else {}),
            "existing": {name: _score_record(score) for name, score in drafted.existing.items()},
            "rules": [
                {
                    "rule": rule.name,
                    "pattern": str(rule.pattern),
                    "examples": rule.examples,
                    "counter_examples": rule.counter_examples,
                    "held_out": _score_record(rule.held_out),
                    **dict(zip(("tried_hits", "tried"), draft.tried.get(rule.name, ()), strict=False)),
                }
                for rule in drafted.rules
            ],
        }
        for drafted in draft.classes
    ]
    source = lexicon_text(draft) if lexicon else rules_text(draft)
    split = draft.items.split.description or None
    return {"label": draft.label, "split": split, "classes": classes, "source": source}


def proposal_records(draft: Draft) -> list[dict[str, Any]]:
    """Return the entries of a lexicon of boundary cues with their counts, the most significant first."""
    records: list[dict[str, Any]] = []
    for drafted in draft.classes:
        for rule in drafted.rules:
            counts = rule.overall
            others = counts.positives + int(drafted.target.negative.sum()) - counts.fired
            score = log_likelihood(counts.correct, counts.fired, counts.positives - counts.correct, others)
            records.append(
                {
                    "kind": drafted.target.name,
                    "text": _wording(rule),
                    "at_boundaries": counts.correct,
                    "sentences": counts.fired,
                    "log_likelihood": round(score, 1),
                    "held_out": _score_record(rule.held_out),
                }
            )
    return sorted(records, key=lambda record: -record["log_likelihood"])


def _header(draft: Draft) -> Iterator[str]:
    items = draft.items
    held_out, how = items.split
    labelled = items.targets[0].positive | (items.targets[0].negative & (items.unit != "span"))
    yield f"Drafted from {counted(int((labelled & ~held_out).sum()), f'labelled {items.unit}')}."
    if how:
        yield f"The figures are for {int((labelled & held_out).sum()):,} others, held out {how}."
    else:
        yield "These are too few to hold any out, so precision and coverage are not measured."


def _class_notes(drafted: DraftedClass) -> Iterator[str]:
    if not drafted.rules and not drafted.existing:
        yield f"{drafted.target.name}: no pattern is frequent and precise enough."
    else:
        yield drafted.target.name + _figures(", all together: ", drafted.held_out)
    if drafted.is_tentative and drafted.rules:
        yield "Tentative: these are the best patterns, but they may be chance. Label more rows to tell."
    for name, score in drafted.existing.items():
        yield f"The workspace already has {name}{_figures(': ', score)}"


def _rule_notes(draft: Draft, drafted: DraftedClass, rule: DraftedRule) -> Iterator[str]:
    if rule.held_out:
        yield _figures("Held out: ", rule.held_out)
    elif drafted.is_tentative:
        yield _figures("On the same rows, which flatters it: ", rule.overall)
    if rule.name in draft.tried:
        hits, sentences = draft.tried[rule.name]
        yield f"{counted(hits, 'hit')} in the texts tried{':' if hits else '.'}"
        yield from (f"  {sentence}" for sentence in sentences if sentence)


def _figures(prefix: str, score: DraftScore | None) -> str:
    if not score:
        return ""
    shares = (("precision", score.fired), ("coverage", score.positives))
    return prefix + ", ".join(
        f"{name} {score.correct / whole:.0%} ({score.correct:,}/{whole:,})"
        if whole
        else f"{name} unknown (0/0)"
        for name, whole in shares
    )


def _score_record(score: DraftScore | None) -> dict[str, float | None] | None:
    if not score:
        return None
    shares = {"precision": score.fired, "coverage": score.positives}
    return vars(score) | {name: score.correct / whole if whole else None for name, whole in shares.items()}


def _wording(rule: DraftedRule) -> str:
    return joined(rule.pattern.core)[0].values[0]


def _comments(mark: str, lines: Iterator[str]) -> str:
    return "".join(f"{mark} {_printable(line)}\n" for line in lines)


def _printable(text: str) -> str:
    return "".join(character if character.isprintable() else " " for character in text)


def _scalar(text: str) -> str:
    """Return a string in YAML, quoted unless it is one word."""
    if text.replace("-", "").isalpha() and text[0] != "-":
        return text
    return f"'{text}'" if '"' in text and "'" not in text else json.dumps(text, ensure_ascii=False)
