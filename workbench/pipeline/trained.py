"""What the models remember of the rules that they were trained with."""

from __future__ import annotations

import numpy as np

from workbench.corpus.corpus import Corpus
from workbench.features.cues import HEADING_PREFIX, class_name, class_names
from workbench.features.words import CONTENT_WORD, starts_label
from workbench.models.archive import ModelState, require
from workbench.models.compatibility import INPUTS
from workbench.models.store import Models
from workbench.pipeline.workspace import Workspace
from workbench.rules.ruleset import RuleSet

CLASSES, SNAPSHOT = "classes", "snapshot"


def classes_state(workspace: Workspace) -> ModelState:
    """Return a state that lists the classes of the workspace's rules and lexicons."""
    return ModelState(metadata={CLASSES: class_names(workspace.ruleset)})


def snapshot_state(workspace: Workspace) -> ModelState:
    """Return a state that holds the workspace's rule files, lexicons and dictionaries."""
    unidic = workspace.unidic
    if unidic and unidic.is_relative_to(workspace.folder):  # so that it follows a workspace that is moved
        unidic = unidic.relative_to(workspace.folder)
    facts = {"sources": dict(workspace.sources), "dictionary": workspace.dictionary.hex()}
    return ModelState(metadata=facts | ({"unidic": str(unidic)} if unidic else {}))


def snapshot(models: Models) -> tuple[dict[str, str], bytes, str] | None:
    """Return the sources, user dictionary and UniDic's folder at the last `train`, if there was one."""
    return models.load(SNAPSHOT, _snapshot) if SNAPSHOT in models.trained else None


def unweighted(ruleset: RuleSet, models: Models) -> list[str]:
    """Return the classes that are newer than the models. A new entry has the weight of its class."""
    from workbench.tasks.boundaries import segmenter  # slow to import, and `diff` needs only the snapshot

    known = models.load(CLASSES, _classes)
    if CLASSES in models.trained and INPUTS not in models.state(segmenter.MODEL_NAME).metadata:
        known |= Models().load(CLASSES, _classes)  # the shipped models may be newer than the workspace's
    names = class_names(ruleset)
    return [name for name in names if name not in known and not name.startswith(HEADING_PREFIX)]


def unweighted_cues(corpus: Corpus, models: Models) -> list[str]:
    """Return the `unweighted` classes that may bear on a corpus's outline, and not only on another study.

    They are those that fire at the head of a sentence, or anywhere under a label that the models know.
    """
    firings, rules = corpus.firings, corpus.firings.ruleset.rules
    if not (new := set(unweighted(firings.ruleset, models))):
        return []
    known_labels = {rule.label for rule in rules if class_name(rule) not in new}
    winners = firings.winners_of([rule for rule in rules if class_name(rule) in new])
    words_before = np.append(0, starts_label(corpus, CONTENT_WORD).cumsum())
    at_head = (
        words_before[firings.starts[winners]]
        == words_before[corpus.morphemes.bounds[firings.sentences[winners]]]
    )
    fired = set(zip(firings.rules[winners].tolist(), at_head.tolist(), strict=True))
    return sorted({class_name(rules[n]) for n, is_head in fired if is_head or rules[n].label in known_labels})


def _classes(state: ModelState) -> frozenset[str]:
    return frozenset(state.names(CLASSES))


def _snapshot(state: ModelState) -> tuple[dict[str, str], bytes, str]:
    sources = dict(state.metadata["sources"])
    require(all(isinstance(source, str) for source in sources.values()), "a rule file is not text")
    return sources, bytes.fromhex(state.metadata["dictionary"]), str(state.metadata.get("unidic", ""))
