"""`outline` against multilingual MiniLM with ruptures. Needs sentence-transformers and ruptures.

Both are timed with their models loaded. The peer is given the sentences and the number of segments.
"""

import ruptures
from measuring import data_folder, fastest, raw_documents, read_texts, report
from sentence_transformers import SentenceTransformer

from workbench.pipeline.workspace import Workspace
from workbench.views.writers import OutlineWriter


def main() -> None:
    documents = raw_documents(data_folder(__doc__), 300_000)
    workspace = Workspace.find()
    model = SentenceTransformer("sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2", device="cpu")
    sentences = [document.sentences() for document in read_texts(documents, workspace).documents]

    def ours() -> None:
        OutlineWriter().predict(workspace.annotate(read_texts(documents, workspace)), workspace)

    def theirs() -> None:
        for texts in sentences:
            vectors = model.encode(texts, normalize_embeddings=True).astype(float)
            if len(texts) >= 10:
                ruptures.KernelCPD("linear", min_size=2).fit(vectors).predict(n_bkps=len(texts) // 10)

    report(
        "`outline` of 300,000 characters, in one process",
        fastest(ours),
        "MiniLM + ruptures",
        fastest(theirs, 1),
    )


if __name__ == "__main__":
    main()
