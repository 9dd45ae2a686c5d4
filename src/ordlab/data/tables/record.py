"""What was decided about each column in training. A model stores it, and applies it to new rows.

These classes are part of the format of model files.
"""

from dataclasses import dataclass, field
from typing import Literal

from ordlab.errors import InputError
from ordlab.messages import option

NOT_TICKED, TICKED = "not ticked", "ticked"


@dataclass(frozen=True)
class ColumnRecord:
    name: str
    # "tick" is a checkbox, filled or blank. "ticks" is multi-select: a cell lists several levels.
    kind: Literal["numbers", "categories", "tick", "ticks", "text"]
    label: str = ""
    missing: list[str] = field(default_factory=list)  # besides blank, NA and the like
    missing_ranges: list[tuple[float, float]] = field(default_factory=list)
    is_carried: bool = False  # the value stands on one row of a subject, and holds for all

    mark: str | None = None  # the decimal mark, if training showed it
    had_doubtful: bool = False  # whether training had numbers, such as 8.500, that depend on it
    magnitudes: tuple[float, float] | None = None  # powers of ten between which most values lie
    bounds: tuple[float, float] | None = None  # of all values, rounded outwards
    unit: str = ""
    has_open_ends: bool = False  # "65 or over" is 65
    has_labelled_points: bool = False  # "Very easy - 5" is 5
    is_lenient: bool = False  # text counts as missing

    levels: list[str] = field(default_factory=list)
    is_ordered: bool = False
    aliases: dict[str, str] = field(default_factory=dict)  # a code's level, or a label's number
    separator: str = ""  # between the options of a multi-select answer
    cuts: list[float] = field(default_factory=list)  # between the bins of a target


@dataclass(frozen=True)
class Schema:
    columns: list[ColumnRecord]  # the inputs
    target: ColumnRecord  # its levels are the grades
    names: list[str] = field(default_factory=list)  # of all the table's columns, used or not
    has_header: bool = True
    # What also holds when new rows are scored: `group`, `weight` and `weight_kind`. If that kind
    # was inferred, and so is known of that column alone, `weight_kind_of` names the column.
    scoring: dict[str, str] = field(default_factory=dict)

    @property
    def labels(self) -> dict[str, str]:
        records = [*self.columns, self.target]
        return {record.name: record.label for record in records if record.label}

    def names_for(self, width: int) -> list[str]:
        """The columns of a table without a header: those of training, perhaps less the target."""
        without_target = [name for name in self.names if name != self.target.name]
        for names in (self.names, without_target, [record.name for record in self.columns]):
            if len(names) == width:
                return names
        raise InputError(
            f"Without a header, the table must have the {len(self.names) or len(self.columns)} "
            f"columns of training in their order, with or without the target, but it has {width}. "
            f"If it has a header, give its line in {option('header_line')}."
        )
