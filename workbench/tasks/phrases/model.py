"""The stored model of topic phrases, their passages and the keywords of headings."""

from __future__ import annotations

from dataclasses import dataclass, field

from workbench.models.archive import ModelState
from workbench.models.forest import Forest
from workbench.models.scorer import Linear, Scorer
from workbench.tasks.headings.plausibility import KnownCompounds

MODEL_NAME = "phrases"


@dataclass(frozen=True, eq=False)
class PhraseModel:
    """The models that are fitted and stored together."""

    scorer: Scorer
    """The log odds that a candidate is a topic phrase."""
    passage_ends: Forest
    """How much each possible passage is expected to overlap with the true one."""
    keywords: Linear
    """The log odds that a word stands in its segment's heading."""
    compounds: KnownCompounds = field(default_factory=KnownCompounds)
    """The compounds of the training text. A model of version 0.1.0 has none."""

    @classmethod
    def from_state(cls, state: ModelState) -> PhraseModel:
        """Return the model stored in `state`. Raises ValueError if it is unsound."""
        return cls(
            Scorer.from_state(state.component("scorer")),
            Forest.from_state(state.component("stops")),
            Linear.from_state(state.component("key_words")),
            KnownCompounds.from_state(state.component("compounds"))
            if "compounds" in state.metadata
            else KnownCompounds(),
        )

    def to_state(self) -> ModelState:
        """Return the model in the form in which it is stored."""
        return ModelState.of(
            scorer=self.scorer.to_state(),
            stops=self.passage_ends.to_state(),
            key_words=self.keywords.to_state(),
            compounds=self.compounds.to_state(),
        )
