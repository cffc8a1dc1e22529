"""How many real questions get a paraphrase, and a sample of paraphrases to judge.

python benchmarks/paraphrases.py DATA [--seed N]
"""

from __future__ import annotations

import argparse
import random
from pathlib import Path

from workbench.analysis.mecab import analyse
from workbench.corpus.corpus import Corpus
from workbench.pipeline.corpora import read_corpora
from workbench.pipeline.workspace import Workspace
from workbench.rules.firings import Firings
from workbench.rules.matching.engine import run_rules
from workbench.rules.rule import PHRASE

SAMPLE = 100


def questions(firings: Firings, kind: str) -> set[int]:
    """Return the sentences in which a question word of one class stands before a question's end."""
    sentences = firings.sentences
    last_end = {sentences[number]: firings.starts[number] for number in firings.winners("question-end")}
    return {
        int(sentences[number])
        for number in firings.winners("interrogative")
        if firings.ruleset.rules[firings.rules[number]].category == kind
        and firings.starts[number] < last_end.get(sentences[number], 0)
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder with the *.train.jsonl.gz files")
    parser.add_argument("--seed", type=int, default=0)
    options = parser.parse_args()
    labelled = read_corpora(sorted(options.data.glob("*.train.jsonl.gz")))
    ruleset = Workspace.find(Path(__file__).parent.parent).ruleset
    firings = run_rules(ruleset, analyse(Corpus.concatenate(labelled)))
    paraphrases = [
        firings[number] for number in firings.winners(PHRASE) if ruleset.rules[firings.rules[number]].out
    ]
    for firing in random.Random(options.seed).sample(paraphrases, min(SAMPLE, len(paraphrases))):
        print(firing.rule.name, firing.text, firing.output, sep="\t")
    for kind in ("why", "how"):
        asked = questions(firings, kind)
        paraphrased = asked & {firing.sentence for firing in paraphrases}
        print(f"{kind}: {len(paraphrased)} of {len(asked)} questions paraphrased")


if __name__ == "__main__":
    main()
