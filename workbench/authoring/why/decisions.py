"""Finding the decisions that a user asks about: a gap, a phrase of the outline, or any candidate."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import cast

from workbench.analysis.normalization import fold
from workbench.corpus.corpus import Document
from workbench.errors import WorkbenchError, input_error
from workbench.models.store import Models
from workbench.tasks.boundaries.explanation import GapDecision, GapDecisions, Reason
from workbench.tasks.boundaries.task import BoundaryTask
from workbench.tasks.outline.author_headings import AuthorHeadingTask
from workbench.tasks.outline.layers import Granularity, predicted_outlines
from workbench.tasks.phrases.explanation import CandidateDecision, CandidateDecisions
from workbench.tasks.phrases.task import PhraseTask
from workbench.tasks.task import predict

MAX_CANDIDATES = 3
_MAX_SEARCHED_SENTENCES = 50


@dataclass(frozen=True)
class PhraseDecision:
    """The decision on a candidate, with the terms of its score."""

    decision: CandidateDecision
    reasons: Sequence[Reason]
    number: int | None
    """Its number in the outline, if it was chosen."""


@dataclass(frozen=True, eq=False)
class OutlineDecisions:
    """The decisions behind one document's outline. Sentences and phrases are numbered from 1."""

    document: Document
    models: Models
    granularity: Granularity

    @cached_property
    def gaps(self) -> GapDecisions:
        """The decisions on the document's boundaries."""
        return BoundaryTask(self.granularity).explain(self.document, self.models)

    @cached_property
    def boundaries(self) -> list[int]:
        """The sentences, from 0, that open a segment once the author's headings are taken into account."""
        return predicted_outlines(self._segmented)[0].boundaries

    def boundary(self, sentence: int) -> GapDecision:
        """Return the decision on the gap before a sentence."""
        size = len(self.document)
        if not 2 <= sentence <= size:
            remedy = (
                f"Name the sentence after the gap, from 2 to {size}." if size > 1 else "The text has none."
            )
            raise self._error(f"there is no gap before sentence {sentence}", remedy)
        return replace(self.gaps.explain(sentence - 1), boundary=sentence - 1 in self.boundaries)

    def phrase(self, number: int) -> PhraseDecision:
        """Return the decision on a phrase of the outline."""
        if not 1 <= number <= len(self._chosen):
            remedy = f"The outline has {len(self._chosen)}; `workbench outline` numbers them."
            raise self._error(f"there is no phrase {number}", remedy)
        return self._explain(self._chosen[number - 1])

    def candidates(self, wording: str, sentences: Sequence[int] = ()) -> list[PhraseDecision]:
        """Return the best candidates that are `wording`, or else hold it. `sentences` count from 0."""
        document, wanted = self.document, fold(wording)
        if not wanted:
            raise input_error("the candidate's wording is empty", "Copy it from the text.")
        holding = [
            index for index in sentences or range(len(document)) if wanted in fold(document.sentence(index))
        ]
        spellings = [
            (decision, {fold(decision.text), fold(document.body[decision.start : decision.end])})
            for sentence in (holding or sentences or self._paraphrasing(wanted))[:_MAX_SEARCHED_SENTENCES]
            for decision in self._candidates.in_sentence(sentence)
        ]
        matching = [decision for decision, names in spellings if wanted in names] or [
            decision for decision, names in spellings if any(wanted in name for name in names)
        ]
        if not matching and holding:
            remedy = "See why with `workbench trace --why phrase --text ...`, and put 【 】 around it there."
            raise self._error(f"no rule makes {wording} a candidate in sentence {holding[0] + 1}", remedy)
        if not matching:
            raise self._error(f"{wording} is neither in the text nor a paraphrase", "Copy it from the text.")
        return list(
            map(self._explain, sorted(matching, key=lambda decision: -decision.score)[:MAX_CANDIDATES])
        )

    def _paraphrasing(self, wanted: str) -> list[int]:
        firings = self.document.firings
        written = (
            number for number in firings.winners().tolist() if wanted in fold(firings.output(number) or "")
        )
        return sorted(set(firings.sentences[list(written)].tolist()))

    def _explain(self, decision: CandidateDecision) -> PhraseDecision:
        number = next(
            (index for index, chosen in enumerate(self._chosen, 1) if chosen.row == decision.row), None
        )
        return PhraseDecision(decision, self._candidates.reasons(decision), number)

    def _error(self, message: str, remedy: str) -> WorkbenchError:
        return input_error(message, remedy, self.document.name)

    @cached_property
    def _segmented(self) -> Document:
        tasks = BoundaryTask(self.granularity), AuthorHeadingTask(self.granularity)
        return predict(tasks, self.document, self.models).as_document()

    @cached_property
    def _candidates(self) -> CandidateDecisions:
        return cast(
            CandidateDecisions, PhraseTask(self.granularity.detail).explain(self._segmented, self.models)
        )

    @cached_property
    def _chosen(self) -> list[CandidateDecision]:
        return self._candidates.phrases() if len(self.document) else []
