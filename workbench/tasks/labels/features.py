"""The features of an item beyond those of its row: how it relates to its neighbours, and a hit's own."""

from __future__ import annotations

from collections.abc import Mapping
from functools import cached_property

import numpy as np

from workbench.arrays import Bools, Floats, Ints, expand_ranges, group_sums
from workbench.features.words import CONTENT_WORD, field_hashes, starts_label, winning_firings
from workbench.tasks.labels.bags import Bag, FeatureName, TokenRows, combined, hashes
from workbench.tasks.labels.blocks import AFTER, BEFORE, EARLIER, ITEM, OWN_ROW, TURN_AFTER, TURN_BEFORE
from workbench.tasks.labels.items import Context
from workbench.tasks.labels.row_features import RowFeatures

_SIMILARITIES = (0.2, 0.4, 0.6, 0.8)
_SHARES = {"a quarter": 0.25, "half": 0.5, "all": 1.0}


class ItemFeatures(RowFeatures):
    """All the bags that `BLOCKS` name, each computed when first needed."""

    def bag(self, name: str) -> Bag:
        """Return a bag by its name."""
        bag: Bag = getattr(self, name)
        return bag

    @cached_property
    def contexts(self) -> Mapping[str, Context]:
        """The contexts that `BLOCKS` name."""
        items, each = self.items, np.arange(len(self.items))
        return {
            ITEM: Context(each, each),
            OWN_ROW: items.neighbour(0),
            BEFORE: items.neighbour(-1),
            EARLIER: items.neighbour(-2),
            AFTER: items.neighbour(1),
            TURN_BEFORE: items.turn(-1),
            TURN_AFTER: items.turn(1),
        }

    @cached_property
    def cue_pairs(self) -> Bag:
        """Each class of the item's row together with each class of the row before."""
        return self._item_classes.crossed(self._in_context(self.classes, BEFORE))

    @cached_property
    def cues_by_relation(self) -> Bag:
        """The classes of the item's row and of its antecedent, by change of speaker and shared words."""
        repeats = self._overlap(self.items.antecedent)[0] > 0
        opens = self.items.opens_turn[self.items.rows]
        relation = Bag.of_flags(
            {
                "opens a turn": opens,
                "goes on with a turn": ~opens,
                "repeats a word": repeats,
                "repeats no word": ~repeats,
            }
        )
        earlier = self.classes.gathered(self.items.antecedent, len(self.items), "what it responds to ")
        return relation.crossed(Bag.union(self._item_classes, earlier))

    @cached_property
    def relations(self) -> Bag:
        """Changes of speaker, the place in the document, and overlap and similarity with each neighbour."""
        items, flags = self.items, {}
        for name in (BEFORE, EARLIER, AFTER, TURN_BEFORE, TURN_AFTER):
            context = self.contexts[name]
            exists = np.bincount(context.items, minlength=len(items)) > 0
            shared, words = self._overlap(context)
            similarity = self._similarity(context)
            flags[f"{name}: there is none"] = ~exists
            flags |= {f"{name}: shares {count} or more content words": shared >= count for count in (1, 2, 3)}
            flags |= {
                f"{name}: has {amount} of the content words": shared >= np.maximum(share * words, 1)
                for amount, share in _SHARES.items()
            }
            flags |= {f"{name}: similarity over {least}": similarity > least for least in _SIMILARITIES}
            if name in (BEFORE, TURN_BEFORE):
                flags |= {
                    f"{name}: lacks {text} of the content words": exists
                    & (np.minimum(words - shared, 3) == count)
                    for count, text in enumerate(["none", "one", "two", "three or more"])
                }
        opens = np.append(items.opens_turn, True)
        turn_edges = {
            "opens a turn": opens[items.rows],
            "closes a turn": opens[items.rows + 1],
            "previous row opens a turn": opens[items.rows - 1] | flags[f"{BEFORE}: there is none"],
        }
        for text, holds in turn_edges.items():
            flags |= {f"{text}: yes": holds, f"{text}: no": ~holds}
        fifths = items.row_fifths[items.rows]
        return Bag.of_flags(flags | {f"is in fifth {i + 1} of its document": fifths == i for i in range(5)})

    @cached_property
    def echoes(self) -> Bag:
        """The wording around content words, with each written as REPEATED from the antecedent or as NEW."""
        corpus, items = self.items.corpus, self.items
        bounds = corpus.morphemes.bounds[items.row_bounds]
        morphemes, owners = expand_ranges(bounds[items.rows], bounds[items.rows + 1])
        keys = self._lemma_hashes[morphemes]
        is_content = starts_label(corpus, CONTENT_WORD)[morphemes]
        is_repeated = self._is_in_context(owners, keys, items.antecedent)
        names = ("NEW", "REPEATED")
        tokens = TokenRows(
            len(items),
            owners,
            np.where(is_content, hashes(names)[is_repeated.view(np.uint8)], keys),
            lambda i: names[int(is_repeated[i])] if is_content[i] else self._lemma(morphemes[i]),
        )
        pairs = is_content[:-1] | is_content[1:]
        triples = pairs[:-1] | pairs[1:]
        return Bag.union(tokens.ngrams(2, "wording", pairs), tokens.ngrams(3, "wording", triples))

    @cached_property
    def hit_words(self) -> Bag:
        """The lemmas and tags of each hit, and of the two morphemes on each side of it."""
        corpus, size = self.items.corpus, len(self.items)
        (starts, ends), bounds = self.items.morpheme_spans, corpus.morphemes.bounds
        first, stop = bounds[self.items.rows], bounds[self.items.rows + 1]
        windows = {
            "hit": (starts, ends),
            "hit's first morpheme": (starts, starts + 1),
            "hit's last morpheme": (ends - 1, ends),
            "before the hit": (starts - 1, starts),
            "just before the hit": (starts - 2, starts),
            "after the hit": (ends, ends + 1),
            "just after the hit": (ends, ends + 2),
        }

        def window(place: str, field: str) -> Bag:
            lows, highs = (edge.clip(first, stop) for edge in windows[place])
            morphemes, owners = expand_ranges(lows, highs)
            keys = self._lemma_hashes if field == "lemma" else field_hashes(corpus, field)
            sums = np.zeros(size, np.uint32)
            np.add.at(
                sums, owners, combined(keys[morphemes], (morphemes - lows[owners]).astype(np.uint32)) ** 2
            )

            def name(item: int) -> FeatureName:
                values = (
                    self._lemma(i) if field == "lemma" else corpus.morphemes.field(field, i)
                    for i in range(lows[item], highs[item])
                )
                written = " as written" * (field == "surf")
                return FeatureName(f"{place}{written}: {' '.join(values) or 'the edge of the sentence'}")

            return Bag(size, np.arange(size), combined(sums, hashes([place + field])), name)

        return Bag.union(
            *(window(place, field) for place in windows for field in ("lemma", "pos")), window("hit", "surf")
        )

    @cached_property
    def hit_cues(self) -> Bag:
        """The classes, rules and entries that overlap each hit, or stand directly before or after it."""
        winners, cues = winning_firings(self.items.corpus), self._cue_firings
        bounds = np.searchsorted(self._row_of_firing, np.arange(self._size + 1))
        entries, owners = expand_ranges(bounds[self.items.rows], bounds[self.items.rows + 1])
        firings = cues[entries]
        starts, ends = (edge[owners] for edge in self.items.morpheme_spans)
        places = {
            "hit is in": (winners.starts[firings] < ends) & (winners.ends[firings] > starts),
            "hit follows": winners.ends[firings] == starts,
            "hit precedes": winners.starts[firings] == ends,
        }
        return Bag.union(
            *(
                self._firings_bag(owners[holds], firings[holds], place, names, len(self.items))
                for place, holds in places.items()
                for names in (self._class_names, self._rule_names)
            )
        )

    def _in_context(self, bag: Bag, context: str) -> Bag:
        return bag.gathered(self.contexts[context], len(self.items), context and f"{context} ")

    @cached_property
    def _item_classes(self) -> Bag:
        return self._in_context(self.classes, OWN_ROW)

    @cached_property
    def _content(self) -> Bag:
        words = self._content_words
        return Bag.of(self._size, self._row_of[words], self._lemma_hashes[words], lambda _: FeatureName(""))

    def _is_in_context(self, owners: Ints, lemmas: Ints, context: Context) -> Bools:
        """Tell for each pair of an item and a lemma whether that is a content word of the item's context."""
        entries, pairs = self._content.entries(context.rows)
        known = np.sort(
            np.append(context.items[pairs].astype(np.int64) << 32 | self._content.keys[entries], -1)
        )
        asked = owners.astype(np.int64) << 32 | lemmas
        found: Bools = known.take(np.searchsorted(known, asked), mode="clip") == asked
        return found

    def _similarity(self, context: Context) -> Floats:
        """Return the highest cosine between the meaning of each item's row and of a row in its context."""
        similarity, rows = np.zeros(len(self.items), np.float32), self.items.rows[context.items]
        for start in range(0, len(rows), 512):  # small pieces stay in the CPU's cache
            pairs = slice(start, start + 512)
            cosines = np.einsum("ij,ij->i", self.meanings[rows[pairs]], self.meanings[context.rows[pairs]])
            np.maximum.at(similarity, context.items[pairs], cosines)
        return similarity

    def _overlap(self, context: Context) -> tuple[Floats, Ints]:
        """Return how many of each item's content words its context has, and how many the item has."""
        entries, owners = self._content.entries(self.items.rows)
        is_shared = self._is_in_context(owners, self._content.keys[entries], context)
        size = len(self.items)
        return group_sums(owners, is_shared.astype(float), size), np.bincount(owners, minlength=size)
