"""What `evaluate --label` reports of one file."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import combinations
from typing import Any

from workbench.authoring.classifiers.examples import ROWS_QUERY, read_examples
from workbench.authoring.classifiers.reports import ClassifierReport, evaluate_classifier
from workbench.authoring.classifiers.store import has_classifier
from workbench.authoring.judgements.agreement import CoderAgreement, coder_agreement
from workbench.authoring.judgements.columns import Judgements
from workbench.authoring.judgements.precision import RuleScores, score_rules
from workbench.errors import WorkbenchError
from workbench.pipeline.workspace import Workspace

LISTED_ERRORS = 10
"""How many errors of each kind are listed by default."""


@dataclass(frozen=True)
class JudgementReport:
    """The rules' scores on a single column, or the agreement of each pair among several columns."""

    file: str
    texts: list[str]
    """The files that a sheet of hits leads back to."""
    scores: RuleScores | None
    agreements: list[CoderAgreement]
    notes: list[str]
    classifier: ClassifierReport | None = None
    """The scores of the column's classifier, if one has been trained and no rule was asked about."""

    def record(self) -> dict[str, Any]:
        """Return the report as the object that JSON has."""
        figures = vars(self.scores) if self.scores else {"agreements": self.agreements}
        figures = figures | ({"classifier": self.classifier} if self.classifier else {})
        return {"file": self.file, **figures, "notes": self.notes}


def evaluate_judgements(
    workspace: Workspace,
    file: str,
    labels: Sequence[str],
    rules: Sequence[str] = (),
    positive: str | None = None,
    encoding: str | None = None,
    column: str | None = None,
    errors: int = LISTED_ERRORS,
) -> JudgementReport:
    """Score the rules on a file if `labels` names one column of it, and else compare the coders.

    `errors` is how many of a classifier's errors to list.
    """
    judgements = Judgements.read(workspace, file, labels, workspace.reading(encoding, column))
    first, *others = labels
    is_learned = not (others or rules or positive) and has_classifier(workspace, first)
    has_no_rule = is_learned and judgements.sheet and judgements.sheet.queries == [ROWS_QUERY]
    scores = None if others or has_no_rule else score_rules(workspace, judgements, first, rules, positive)
    agreements = [coder_agreement(judgements, *pair) for pair in combinations(labels, 2)]
    notes = [*judgements.notes, *(scores.notes if scores else ())]
    classifier = None
    if is_learned:
        try:
            examples = read_examples(workspace, [file], first, encoding, column)
            classifier = evaluate_classifier(workspace, examples, errors=errors)
        except WorkbenchError as error:
            notes.append(f"The classifier was not scored: {error}")
    texts = judgements.sheet.files if judgements.sheet else []
    return JudgementReport(file, texts, scores, agreements, notes, classifier)
