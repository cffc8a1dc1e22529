"""Accuracy of the default method: as shipped, after retraining, cross-validated, and with parts removed."""

import argparse
import tempfile
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np

from workbench.corpus.corpus import FIRINGS, Corpus, Document
from workbench.corpus.outline import gold_outline, has_gold_phrases
from workbench.features import ngrams
from workbench.features.cues import BUILDING_BLOCKS
from workbench.models.store import Models
from workbench.pipeline import training
from workbench.pipeline.corpora import LabelledDocuments, read_corpora
from workbench.pipeline.evaluation import dataset_tallies, held_out_predictions
from workbench.pipeline.shipped_files import create
from workbench.pipeline.workspace import PACKAGED, Workspace
from workbench.rules.patterns import Relation
from workbench.rules.rule import Rule
from workbench.tasks.boundaries.task import PLAIN, BoundaryTask
from workbench.tasks.datasets import by_dataset
from workbench.tasks.metrics import LEAST_DICE
from workbench.tasks.outline.methods import method_tasks
from workbench.tasks.phrases.candidates import PhraseCandidates, candidate_labels
from workbench.tasks.phrases.examples import GoldOverlaps
from workbench.tasks.scoring import figures
from workbench.tasks.splits import FOLDS, deal_folds
from workbench.tasks.task import Task, fit
from workbench.tasks.training_set import TrainingSet

SPEECH = ("talks", "hearings", "podcasts", "interviews", "assembly", "policy", "lectures")
SETS = (*SPEECH, "columns", "wiki", "essays")
LEFT_OUT = "explainers"
FIGURES = ("f1", "f1_within_1", "pk", "phrase_f1", "title_overlap", "passage_iou")
WORKSPACE = Workspace.at(PACKAGED, packaged=True)

Annotator = Callable[[Corpus], Corpus]
Scores = Mapping[str, Mapping[str, float]]


def scores(
    labelled: list[Document],
    models: Models,
    annotate: Annotator = WORKSPACE.annotate,
    paragraphs: bool = False,
    tasks: Sequence[Task] = (),
) -> Scores:
    split, tasks = deal_folds(labelled), tasks or method_tasks()
    predicted = held_out_predictions(
        tasks, replace(split, corpus=annotate(split.corpus)), models, False, paragraphs
    )
    return {name: figures(dataset_tallies(tasks, dataset)) for name, dataset in by_dataset(predicted).items()}


def show(title: str, results: Scores, names: Sequence[str] = FIGURES) -> None:
    for figure in names:
        cells = (
            f"{results[name][figure]:.1f}" if figure in results.get(name, ()) else ""
            for name in (*SETS, LEFT_OUT)
        )
        print(f"| {title}: {figure} | {' | '.join(cells)} |", flush=True)


def coverage(labelled: list[Document]) -> Scores:
    """Return the share of the labelled phrases that some candidate matches."""
    results = {}
    for name, dataset in by_dataset(filter(has_gold_phrases, labelled)).items():
        overlaps = GoldOverlaps.of(
            dataset, PhraseCandidates.of(WORKSPACE.annotate(Corpus.concatenate(dataset)))
        )
        covered = np.unique(overlaps.phrases[overlaps.dice >= LEAST_DICE])
        total = sum(len(gold_outline(document).phrases) for document in dataset)
        results[name] = {"covered": 100 * len(covered) / total}
    return results


def silencing(silenced: Callable[[Rule], bool]) -> Annotator:
    """Return an annotator under which the firings of some rules never win."""
    is_silenced = np.array(list(map(silenced, WORKSPACE.ruleset.rules)))

    def annotate(corpus: Corpus) -> Corpus:
        corpus = WORKSPACE.annotate(corpus)
        lost_to = np.where(is_silenced[corpus.firings.rules], 0, corpus.firings.lost_to)
        return corpus.with_layers({FIRINGS: replace(corpus.firings, lost_to=lost_to)})

    return annotate


def has_relation(rule: Rule) -> bool:
    return any(isinstance(node, Relation) for node in rule.pattern.discourse_tests)


def is_cue(rule: Rule) -> bool:
    return rule.label not in (*BUILDING_BLOCKS, *candidate_labels(WORKSPACE.ruleset))


ABLATIONS = {"everything": lambda _: False, "no relations": has_relation, "no cues": is_cue}


def ablate(title: str, train: list[Document], dev: list[Document]) -> None:
    """Fit the boundary model anew, with what the shipped one learned from raw text, and print its scores."""
    annotate, shipped, split = silencing(ABLATIONS[title]), Models(), deal_folds(train, FOLDS, 2)
    known = shipped.load(ngrams.MODEL_NAME, ngrams.HashedNgramModel.from_state)
    raw = {
        name: np.bincount(known.slots, column * scale, 1 << ngrams.BITS).astype(np.float32)
        for name, column, scale in zip(known.names, known.weights.T, known.scales, strict=True)
        if " of raw" in name
    }
    task = BoundaryTask(from_scratch=True, pretrained_ngrams=raw)
    fitted = fit([task], TrainingSet(annotate(split.corpus), split.folds), shipped)
    show(f"{title}, cross-validation", training.cross_validation_figures(task, fitted)[PLAIN], ["f1"])
    show(f"{title}, dev", scores(dev, shipped.with_states(fitted.states), annotate, tasks=[task]), ["f1"])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="a folder with SET.train.jsonl.gz and SET.dev.jsonl.gz")
    parser.add_argument("--only", choices=["shipped", "ablation"], help="print one part")
    options = parser.parse_args()
    train, dev = (
        read_corpora(options.data / f"{name}.{split}.jsonl.gz" for name in SETS) for split in ("train", "dev")
    )
    print(f"| | {' | '.join(SETS)} | {LEFT_OUT} |")
    if options.only != "ablation":
        show("shipped", scores(dev, Models()))
        show("with paragraphs", scores(dev, Models(), paragraphs=True))
        show("candidates, train", coverage(train), ["covered"])
        with tempfile.TemporaryDirectory() as folder:
            create(Path(folder))
            workspace = Workspace.find(folder)
            training.train(workspace, LabelledDocuments.find(workspace))
            show("retrained", scores(dev, Workspace.find(folder).models))
    if options.only != "shipped":
        dev += read_corpora([options.data / f"{LEFT_OUT}.train.jsonl.gz"])[::4]
        for title in ABLATIONS:
            ablate(title, train, dev)


if __name__ == "__main__":
    main()
