"""Comparing the labels of rows to evaluate with a model's classes."""

from __future__ import annotations

import math
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Any

from ..common.names import listed
from ..errors import SqlbayesError, option
from ..reading.spelling import NUMBER, meaning

Label = str | float | bool

# The words that a warehouse casts to a boolean.
TRUTH_WORDS = {"t": True, "y": True, "yes": True, "f": False, "n": False, "no": False}


@dataclass(frozen=True)
class Labels:
    """`counts` are the rows of each label in the data `where`, and `unknown` the labels that are no class."""

    where: str
    classes: list[Label]
    counts: Mapping[Label, int]
    unknown: list[Label]

    @classmethod
    def compare(cls, sent: Mapping[str, Any], where: str) -> Labels:
        classes = [row["class_label"] for row in sent["classes"]]
        counts = {
            row["label"]: int(row["row_count"])
            for row in sent["labels"]
            if not isinstance(row["label"], float) or math.isfinite(row["label"])
        }
        exact, meanings = set(classes), {meaning(str(each)) for each in classes}

        def is_class(label: Label) -> bool:
            if isinstance(label, str) and isinstance(classes[0], str):
                return label in exact
            if isinstance(label, str) and isinstance(classes[0], bool):
                label = TRUTH_WORDS.get(label.lower(), label)
            return meaning(str(label)) in meanings

        return cls(where, classes, counts, [label for label in counts if not is_class(label)])

    @property
    def all_unknown(self) -> bool:
        return len(self.unknown) == len(self.counts) > 0

    @property
    def of_another_type(self) -> bool:
        """Whether a label cannot be cast to the type of the classes, which stops the warehouse."""
        if isinstance(self.classes[0], bool):
            return bool(self.unknown)
        words = [label for label in self.unknown if isinstance(label, str) and not NUMBER.fullmatch(label)]
        return bool(words) and not isinstance(self.classes[0], str)

    def refusal(self) -> SqlbayesError:
        subject = "no label of {} is" if self.all_unknown else "some labels of {} cannot be"
        return SqlbayesError(
            f"{subject.format(self.where)} a class of the model. It has {_listed(self.unknown)}, and the "
            f"classes are {_listed(self.classes)}. Spell the labels as in training, "
            f"or check {option('name')}."
        )

    def warning(self) -> str:
        count = sum(self.counts[label] for label in self.unknown)
        return (
            f"{count:,} row{'s' * (count > 1)} of {self.where} counted as wrong, for a label that is no "
            f"class of the model: {_listed(self.unknown)}. The classes are {_listed(self.classes)}."
        )


def _listed(labels: Iterable[Label]) -> str:
    return listed([f"{label:.15g}" if isinstance(label, float) else str(label) for label in labels])
