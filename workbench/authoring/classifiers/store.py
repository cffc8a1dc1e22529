"""A workspace's classifiers. Each has a file in `models/labels/`, so that training one touches no other."""

from __future__ import annotations

import hashlib
import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from functools import cache, cached_property
from pathlib import Path

import numpy as np

from workbench.arrays import Ints
from workbench.authoring.search.neighbours import NEIGHBOUR_KEY
from workbench.authoring.search.query import Query
from workbench.errors import WorkbenchError, input_error, result_or_error, suggestion
from workbench.models.archive import ModelState, read_state, refusing_damage, write_archive
from workbench.models.store import Models
from workbench.pipeline.checkpoints import models_folder
from workbench.pipeline.trained import SNAPSHOT, snapshot, snapshot_state
from workbench.pipeline.workspace import CLASSIFIERS, Workspace
from workbench.readers.tables.headers import normalize
from workbench.tasks.labels.model import Classifier
from workbench.tasks.labels.task import CLASSIFIER

PREDICTED, PROBABILITY = "_predicted", "_probability"
"""What is added to a label's name, to name the columns that a classifier writes."""
_LABEL = "label"


@dataclass(frozen=True, eq=False)
class LabelInfo:
    """What a label is about, and what its classifier must not see or has seen."""

    name: str
    queries: tuple[Query, ...] = ()
    """The searches whose hits it labels. Without any, it labels rows and sentences."""
    column: str | None = None
    """The column of text that the user chose."""
    hidden: tuple[str, ...] = ()
    """The label's column and those of other coders, which no rule may read."""
    context_speakers: tuple[str, ...] = ()
    """The speakers whose rows were all left without a label."""


@dataclass(frozen=True, eq=False)
class StoredClassifier:
    """A trained classifier with all that applying it needs. It pickles, so a worker needs no file."""

    info: LabelInfo
    models: Models
    """Holds the classifier, and a snapshot of the rules that it was trained with."""
    seen: Ints
    """A hash of the wording of each item that it learned from."""

    @classmethod
    def of(cls, workspace: Workspace, info: LabelInfo, state: ModelState, seen: Ints) -> StoredClassifier:
        """Return a classifier that was just fitted with a workspace's rules."""
        return cls(
            info, Models(None, {CLASSIFIER: state, SNAPSHOT: snapshot_state(workspace)}), np.unique(seen)
        )

    @cached_property
    def classifier(self) -> Classifier:
        """The model itself."""
        return self.models.load(CLASSIFIER, Classifier.from_state)

    @property
    def scope(self) -> str:
        """A sentence on what gets a class, for a text in which nothing does."""
        sought = (
            " ".join([query.pattern or query.text or query.layer or ", ".join(query.names), *query.where])
            for query in self.info.queries
        )
        items = f"hits of {', '.join(sought)}" if self.info.queries else "rows and sentences that have text"
        return f"Only {items} get a class for {self.info.name}."

    def notes(self, workspace: Workspace) -> list[str]:
        """Return a remark if the rules are no longer those that it was trained with."""
        if self._has_rules_of(workspace):
            return []
        return [f"The rules have changed since {self.info.name} was trained: train it again."]

    def _has_rules_of(self, workspace: Workspace) -> bool:
        """Tell whether the workspace's rules differ from the snapshot at most in comments and layout."""
        stored = snapshot(self.models)
        if not stored or stored[1] != workspace.dictionary:
            return False
        if stored[0] == workspace.sources:
            return True
        from workbench.authoring.diff.baseline import find_baseline  # slow to import, and seldom needed
        from workbench.authoring.diff.edits import compare_rules
        from workbench.authoring.diff.file_edits import file_edits

        baseline = result_or_error(find_baseline, workspace, None, self.models)
        if isinstance(baseline, WorkbenchError):
            return False
        old = baseline.workspace
        return not (compare_rules(old.ruleset, workspace.ruleset)[0] or file_edits(old, workspace))

    def save(self, workspace: Workspace) -> Path:
        """Write the classifier in place of any of the same name, and return its file."""
        models_folder(workspace)
        path, info = classifier_file(workspace, self.info.name), self.info
        path.parent.mkdir(parents=True, exist_ok=True)
        facts = vars(info) | {"queries": [query.record() for query in info.queries]}
        write_archive(path, {**self.models.fresh, _LABEL: ModelState({"seen": self.seen}, facts)})
        return path


def classifier_file(workspace: Workspace, name: str) -> Path:
    """Return the file of a label's classifier. Any name gives a safe one, whatever its width and case."""
    key = normalize(name)
    digest = hashlib.sha256(key.encode("utf-8", "surrogatepass")).hexdigest()[:10]
    stem = re.sub(r"\W+", "_", key)[:30]
    return workspace.folder / CLASSIFIERS / f"{stem}-{digest}.npz"


def has_classifier(workspace: Workspace, name: str) -> bool:
    """Tell whether a classifier of this name has been trained."""
    return classifier_file(workspace, name).is_file()


def classifier_names(workspace: Workspace) -> list[str]:
    """Return the names of the labels that the workspace has learned."""
    files = sorted((workspace.folder / CLASSIFIERS).glob("*.npz"))
    states = (result_or_error(read_state, file, _LABEL) for file in files)
    return [str(state.metadata.get("name")) for state in states if isinstance(state, ModelState)]


def load_classifier(workspace: Workspace, name: str) -> StoredClassifier:
    """Return the classifier of a label, or raise an error that says how to train it."""
    return _read(workspace, name, lambda query: with_classifiers(query, query.condition_keys, workspace))


def with_classifiers(query: Query, keys: Iterable[str], workspace: Workspace) -> Query:
    """Return a query with the classifier of each key that is a label's name, or that with `_predicted`."""
    learned = (name + suffix for name in classifier_names(workspace) for suffix in ("", PREDICTED))
    classifiers: dict[str, StoredClassifier | None] = dict.fromkeys(learned)
    # Their own queries lose their conditions, as those could name the classifier itself.
    read = cache(lambda name: _read(workspace, name, lambda search: replace(search, where=())))
    for key in keys:
        if neighbour := NEIGHBOUR_KEY.fullmatch(key):
            key = neighbour["key"] or key
        if names := [name for name in (key, key.removesuffix(PREDICTED)) if has_classifier(workspace, name)]:
            classifiers[key] = read(names[0])
    return replace(query, classifiers=classifiers)


def _read(workspace: Workspace, name: str, adapt: Callable[[Query], Query]) -> StoredClassifier:
    """Read a label's classifier, and pass each of its queries through `adapt`."""
    path, remedy = classifier_file(workspace, name), f"Run `workbench train TABLE --label {name}`."
    if not path.is_file():
        if names := classifier_names(workspace):
            remedy = f"{suggestion(name, names)} It has {', '.join(names)}. {remedy}".lstrip()
        raise input_error(f"the workspace has no classifier for {name}", remedy)
    try:
        with refusing_damage(path):
            label = read_state(path, _LABEL)
            models = Models(None, {part: read_state(path, part) for part in (CLASSIFIER, SNAPSHOT)})
            facts = label.metadata
            queries = tuple(map(Query.from_record, facts["queries"]))
            column, lists = facts["column"] and str(facts["column"]), ("hidden", "context_speakers")
            info = LabelInfo(str(facts["name"]), queries, column, *map(label.names, lists))
            seen = label.array("seen", "u", None)
            models.load(CLASSIFIER, Classifier.from_state)  # decoding finds any damage
            snapshot(models)
    except WorkbenchError as error:
        raise input_error(error.problems[0].message, remedy, path) from None
    return StoredClassifier(replace(info, queries=tuple(map(adapt, queries))), models, seen)
