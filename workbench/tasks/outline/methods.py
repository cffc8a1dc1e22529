"""The methods of outlining, each a sequence of tasks: boundaries, then headings and phrases."""

from __future__ import annotations

from typing import TYPE_CHECKING

from workbench.corpus.corpus import Corpus
from workbench.corpus.outline import Outline
from workbench.errors import input_error
from workbench.models.store import Models
from workbench.tasks.boundaries.task import BoundaryTask
from workbench.tasks.headings.task import HeadingTask
from workbench.tasks.outline.author_headings import AuthorHeadingTask
from workbench.tasks.outline.layers import Granularity, predicted_outlines
from workbench.tasks.papers.task import CohesionTask, PaperBoundaryTask, PaperPhraseTask
from workbench.tasks.phrases.task import PhraseTask
from workbench.tasks.task import Task, predict, require_labels

if TYPE_CHECKING:
    from workbench.tasks.papers.variant import Variant

METHODS = ("best", "paper", "cohesion")


def method_tasks(
    method: str = "best", granularity: Granularity | None = None, variant: Variant | None = None
) -> list[Task]:
    """Return the tasks of one of `METHODS`, in the order in which they run."""
    granularity = granularity or Granularity()
    if granularity.count is not None and granularity.count < 1:
        raise input_error("a text can't have fewer than one segment", "Ask for 1 or more.")
    boundaries: Task
    match method:
        case "best":
            boundaries, phrases = BoundaryTask(granularity), PhraseTask(granularity.detail)
        case "paper":
            boundaries, phrases = PaperBoundaryTask(granularity, variant), PaperPhraseTask()
        case "cohesion":
            boundaries, phrases = CohesionTask(granularity, variant), PhraseTask(granularity.detail)
        case _:
            raise input_error(f"there is no method named {method}", f"Choose one of {', '.join(METHODS)}.")
    return [boundaries, AuthorHeadingTask(granularity), HeadingTask(phrases), phrases]


def outline_tasks(boundaries: Task, phrases: PhraseTask) -> list[Task]:
    """Return the tasks that make a whole outline from these two."""
    return [boundaries, HeadingTask(phrases), phrases]


def with_outlines(
    corpus: Corpus, models: Models, method: str = "best", count: int | None = None, detail: int = 0
) -> Corpus:
    """Return the corpus with a method's layers: `count` segments, or else coarser or finer by `detail`."""
    tasks = method_tasks(method, Granularity(count, detail))
    require_labels(tasks, corpus.firings.ruleset)
    return predict(tasks, corpus, models)


def outline(
    corpus: Corpus, models: Models, method: str = "best", count: int | None = None, detail: int = 0
) -> list[Outline]:
    """Return the outline that `with_outlines` gives each document."""
    return predicted_outlines(with_outlines(corpus, models, method, count, detail))
