"""Learning word vectors and n-gram weights from unlabelled text, before training from scratch."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from pathlib import Path

from workbench.arrays import Floats
from workbench.corpus.corpus import Corpus, Document
from workbench.errors import input_error
from workbench.features import vectors
from workbench.features.vector_training import content_lemmas, fit_vectors
from workbench.features.words import CONTENT_WORD, FUNCTION_WORD
from workbench.models.archive import ModelState
from workbench.pipeline.workspace import Workspace
from workbench.readers.raw_text import read_unlabelled
from workbench.tasks.boundaries.ngram_training import fit_edges, ngram_matrix

FEWEST_UNLABELLED = 100
_BATCH_CHARACTERS = 1_000_000


def pretrain(
    workspace: Workspace, raw: Sequence[Path], labelled: Corpus, progress: Callable[[str], object]
) -> tuple[dict[str, ModelState], dict[str, Floats]]:
    """Return word vectors, and n-gram weights for the first and last sentences of documents.

    A file of few documents, such as minutes with a turn a line, teaches those of its paragraphs instead.
    The vectors also learn from the words of `labelled`, which is annotated.
    """
    ruleset = workspace.ruleset.only(
        [*workspace.ruleset.named(CONTENT_WORD), *workspace.ruleset.named(FUNCTION_WORD)]
    )
    files = {path: list(read_unlabelled(path, workspace.reading())) for path in raw}
    if (count := sum(map(len, files.values()))) < FEWEST_UNLABELLED:
        message = f"unlabelled text needs {FEWEST_UNLABELLED} documents or more, and this has {count}"
        raise input_error(message, "End each document with a blank line, or leave out --raw.", raw[0])
    # Concatenated articles would count once for each order, and as neighbours.
    whole = [index for index, info in enumerate(labelled.info) if not info.articles]
    lemmas = [content_lemmas(labelled.select(whole))] if whole else []
    edges: dict[str, Floats] = {}
    for path, documents in files.items():
        progress(f"Analysing {path.name}")
        pieces, has_many = [], len(documents) >= FEWEST_UNLABELLED
        for batch in _batches(documents):
            corpus = workspace.annotate(Corpus.concatenate(batch), ruleset)
            lemmas.append(content_lemmas(corpus))
            pieces.append(
                (ngram_matrix(corpus), (corpus.positions == 0) | (corpus.paragraphs & (not has_many)))
            )
        if sum(opens.sum() for _, opens in pieces) >= FEWEST_UNLABELLED:
            edges |= fit_edges(f"a {'document' if has_many else 'paragraph'} of {documents[0].name}", pieces)
    progress("Learning word vectors")
    return {vectors.MODEL_NAME: fit_vectors(lemmas).to_state()}, edges


def _batches(documents: Sequence[Document]) -> Iterator[Sequence[Document]]:
    start = size = 0
    for end, document in enumerate(documents, 1):
        size += len(document.body)
        if size >= _BATCH_CHARACTERS or end == len(documents):
            yield documents[start:end]
            start, size = end, 0
