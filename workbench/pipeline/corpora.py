"""Finding and reading the labelled documents that `train` and `evaluate` use."""

from __future__ import annotations

from collections import Counter
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from workbench.corpus.corpus import Document
from workbench.corpus.outline import has_gold_phrases
from workbench.errors import Problem, WorkbenchError, input_error
from workbench.pipeline.inputs import FileList, load_input, split_address
from workbench.pipeline.workspace import Workspace
from workbench.readers.reading import DEFAULTS, ReadingOptions
from workbench.readers.validation import JSON_LINES, MARKDOWN, TABLES
from workbench.tasks.datasets import FEWEST_ARTICLES, LONGEST_ARTICLE, without_mere_titles

SUFFIXES = (*MARKDOWN, *JSON_LINES, *TABLES)
SAMPLES = "samples"

_MOST_NAMED = 5
_FORMATS = (
    "A labelled corpus is Markdown (.md), JSON Lines (.jsonl, .jsonl.gz) or a table (.xlsx, .csv, .tsv)."
)
_HOW_TO_LABEL = (
    "Mark each section with `## heading`, or phrases with `[wording]{+2}`. "
    "A text of one section counts "
    f"only if it is short (about {LONGEST_ARTICLE} sentences at most), and stands beside divided texts or "
    f"{FEWEST_ARTICLES - 1} more like it."
)


@dataclass(frozen=True)
class LabelledDocuments:
    """The documents in some files that have labels, and what was left out."""

    documents: list[Document]
    unlabelled: list[str]
    """The names of the documents that have none."""
    files: FileList

    @classmethod
    def find(
        cls,
        workspace: Workspace,
        paths: Sequence[Path | str] | None = None,
        encoding: str | None = None,
        column: str | None = None,
    ) -> LabelledDocuments:
        """Read files and folders, or else the workspace's `corpora/`. Refuse them if none has labels.

        The samples in `corpora/` count only until it has labelled texts of the user's own.
        """
        options, folder = workspace.reading(encoding, column), workspace.folder / "corpora"
        if folder.is_relative_to(Path.cwd()):
            folder = folder.relative_to(Path.cwd())  # as the user would name its files
        files = corpus_files(paths or [folder])
        if not paths and (folder / "example.txt").is_file():  # it comes with every workspace
            files = replace(files, passed_over=files.passed_over - Counter([".txt"]))
        samples = [name for name in files.names if not paths and Path(name).is_relative_to(folder / SAMPLES)]
        named = {Path(path).as_posix() for path in paths or ()}
        documents = without_mere_titles(
            _read([name for name in files.names if name not in samples], named, options)
        )
        if not any(map(_is_labelled, documents)):
            documents += without_mere_titles(_read(samples, named, options))
        unlabelled = [document.name for document in documents if not _is_labelled(document)]
        if len(unlabelled) == len(documents):
            message = (
                f"there are no labels in {_listed(unlabelled)}, so nothing to learn and nothing to score"
            )
            raise input_error(message, _HOW_TO_LABEL)
        return cls(list(filter(_is_labelled, documents)), unlabelled, files)

    @property
    def notes(self) -> list[str]:
        """Sentences that tell the user which files and documents were not used."""
        count = len(self.unlabelled)
        left_out = (
            f"Left out {count:,} document{'s' * (count != 1)} without labels: {_listed(self.unlabelled)}."
        )
        passed_over = self.files.note.removesuffix(" Name a file to have it read.")
        return [*filter(None, [passed_over]), *[f"{left_out} {_HOW_TO_LABEL}"] * bool(count)]


def numbering_note(documents: Iterable[Document], workspace: Workspace) -> str:
    """Return a remark on the Markdown files whose headings other commands read as sentences, if any."""
    names = [
        document.file
        for document in documents
        if document.file.lower().endswith(MARKDOWN) and not has_gold_phrases(document)
        if not Path(document.file).resolve().is_relative_to(workspace.folder / "corpora")
    ]
    return (
        f"The headings of {_listed(names)} are labels here, and not sentences. "
        "Other commands number the sentences alike only with --labelled, or in corpora/."
    ) * bool(names)


def default_texts(workspace: Path) -> FileList:
    """Return the files in a workspace's corpora/, without the shipped ones once it has texts of its own."""
    folder = workspace / "corpora"
    if not folder.is_dir():
        raise input_error("the workspace has no corpora/", "Name some files or folders.", workspace)
    if folder.is_relative_to(Path.cwd()):
        folder = folder.relative_to(Path.cwd())
    files = FileList.of([folder])
    shipped = f"{(folder / SAMPLES).as_posix()}/", (folder / "example.txt").as_posix()
    names = [name for name in files.names if not name.startswith(shipped[0]) and name != shipped[1]]
    if not any(Path(name).stem.lower() != "readme" for name in names):
        return files
    return FileList(names, files.passed_over + Counter({"of the samples": len(files.names) - len(names)}))


def corpus_files(paths: Iterable[Path | str]) -> FileList:
    """Return the files of a labelled format that `paths` name or hold, each once and without READMEs."""
    files = FileList.of([])
    names: dict[Path, str] = {}
    for path in map(Path, paths):
        file = Path(split_address(str(path))[0])
        if not file.exists():
            raise input_error("there is no such file or folder", "Check its name.", path)
        found = FileList.of([path], SUFFIXES)
        if path.is_dir():
            inside = [name for name in found.names if name != str(path)]
            usable = [name for name in inside if Path(name).stem.lower() != "readme"]
            found.passed_over.update(["README"] * (len(inside) - len(usable)))
        else:
            usable = found.names * file.name.lower().endswith(SUFFIXES)
        if not usable:
            raise input_error("this is no labelled corpus, and holds none", _FORMATS, path)
        files.passed_over.update(found.passed_over)
        names |= {Path(name).resolve(): Path(name).as_posix() for name in usable}
    return replace(files, names=list(names.values()))


def read_corpora(paths: Iterable[Path | str], options: ReadingOptions = DEFAULTS) -> list[Document]:
    """Return every document in some files and folders, with the labels that the files give."""
    names = corpus_files(paths).names
    return _read(names, names, options)


def _read(names: Sequence[str], named: Collection[str], options: ReadingOptions) -> list[Document]:
    """Read files, and report the mistakes of all together. Only a `named` table needs a column of labels."""
    documents: list[Document] = []
    problems: list[Problem] = []
    for name in names:
        may_be_plain = name not in named and name.lower().endswith(TABLES)
        try:
            documents += load_input(name).read(replace(options, labelled=None if may_be_plain else True))
        except WorkbenchError as error:
            problems += error.problems
    if problems:
        raise WorkbenchError(*problems)
    return documents


def _is_labelled(document: Document) -> bool:
    return bool(len(document) and document.info[0].gold_layers)


def _listed(names: Sequence[str]) -> str:
    more = f" and {len(names) - _MOST_NAMED:,} more" * (len(names) > _MOST_NAMED)
    return ", ".join(names[:_MOST_NAMED]) + more or "these files"
