"""A warning, in the parts that the terminal and the page both show."""

from dataclasses import dataclass

PREFIX = "Warning: "


@dataclass(frozen=True)
class Caution:
    kind: str
    statement: str  # what was found
    advice: str  # why that matters, and what mends it

    @property
    def flatters(self) -> bool:
        """Whether the scores are likely to be better than those on new rows."""
        return self.kind in ("subjects", "copies", "near copies", "giveaway", "seen")

    @property
    def text(self) -> str:
        return f"{self.statement} {self.advice}"

    def __str__(self) -> str:
        return PREFIX + self.text
