"""The one declaration of a table's options. Flags, keywords and config keys derive from it."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, fields
from functools import cache
from typing import Any, Literal, NamedTuple, Self

from ordlab.errors import InputError
from ordlab.messages import option
from ordlab.options import forms
from ordlab.options.formula import names_in

Command = Literal["odds", "compare", "fit", "predict", "evaluate"]
Name = str | int | float

TUNING: tuple[Command, ...] = ("compare", "fit")
TRAINING: tuple[Command, ...] = ("odds", *TUNING)
GRADED: tuple[Command, ...] = (*TRAINING, "evaluate")
ALL: tuple[Command, ...] = (*GRADED, "predict")

# The headings of `--help`.
COLUMNS = "columns (inferred by default)"
FILE = "the file (inferred by default)"


class Declaration(NamedTuple):
    form: forms.Form
    help: str
    commands: tuple[Command, ...]  # those that have it as a flag; a config takes compare's
    heading: str = ""
    # "design": it names one column, which is then no input. "reading": it says how to read inputs.
    role: Literal["design", "reading"] | None = None
    exclusive: str = ""  # of the options with the same word here, only one may be given
    only_in_python: tuple[Command, ...] = ()  # functions that accept it, without such a flag
    needs_file: bool = False  # it cannot apply to a data frame
    takes_objects: bool = False  # Python may give more than a config can; its user checks it


def _declare(*args: Any, default: Any = None, **keywords: Any) -> Any:
    return field(default=default, metadata={"declaration": Declaration(*args, **keywords)})


def _design(help: str, commands: tuple[Command, ...], **keywords: Any) -> Any:
    return _declare(forms.COLUMN, help, commands, role="design", **keywords)


def _reading(help: str, commands: tuple[Command, ...] = TRAINING) -> Any:
    return _declare(forms.COLUMNS, help, commands, COLUMNS, role="reading", default=())


def _file(form: forms.Form, help: str, default: Any = None) -> Any:
    return _declare(form, help, ALL, FILE, needs_file=True, default=default)


@dataclass(frozen=True)
class TableOptions:
    """What a user says about a table. docs/tables.md explains each option."""

    target: Name | None = _design("the graded column", GRADED)
    order: Sequence[Name] | None = _declare(
        forms.SCALE, "the grades, lowest first", TRAINING, exclusive="scale"
    )
    bins: int | None = _declare(
        forms.integer(2, metavar="K"),
        "cut a continuous target into K grades",
        TRAINING,
        exclusive="scale",
    )
    merge: Sequence[Any] = _declare(
        forms.GRADE_LISTS, "join neighbouring grades", TRAINING, default=()
    )

    group: Name | None = _design("rows with one value, such as a patient, belong together", GRADED)
    group_duplicates: bool = _declare(
        forms.SWITCH, "rows with equal inputs belong together", GRADED, default=False
    )
    weight: Name | None = _design("the column of frequency or sampling weights", GRADED)
    weight_kind: str | None = _declare(
        forms.choice("counts", "sampling"),
        "default: sampling, unless the table is plainly one of counts; evaluate: as in training",
        GRADED,
    )
    split_column: Name | None = _design(
        "your own splits: train/test, or names of folds",
        ("compare",),
        exclusive="splits",
        only_in_python=("fit",),
    )
    time: Name | None = _design(
        "train on earlier rows, and test on later ones", ("compare",), only_in_python=("fit",)
    )
    dates: str | None = _declare(
        forms.choice("day-first", "month-first", "year-first", "numbers"),
        "how the time column is read, if 01/02/24 or 03.23 could be read in two ways",
        ("compare",),
        only_in_python=GRADED,
    )
    metric: str | None = _declare(
        forms.choice("mae", "mmae", "qwk", "mze"),
        "what to optimise: the mean absolute error in grades (mae, the default), its macro-average "
        "over the grades (mmae), quadratic weighted kappa (qwk), or the error rate (mze)",
        TUNING,
        exclusive="loss",
    )
    costs: Any = _declare(
        forms.COSTS,
        "or a cost matrix: true grades down, predicted grades across",
        TUNING,
        exclusive="loss",
        takes_objects=True,
    )
    reference: Mapping[Any, Any] | None = _declare(
        forms.LEVEL_PER_COLUMN,
        "a category's reference level; default: its first. Repeat the flag for each column",
        ("odds",),
        takes_objects=True,
    )
    per: Mapping[Any, Any] | None = _declare(
        forms.NUMBER_PER_COLUMN,
        "give a number's odds ratio per this many units; default: 1. Repeat for each column",
        ("odds",),
        takes_objects=True,
    )
    formula: str | None = _declare(
        forms.text("TERMS"),
        'the model\'s terms, such as "arm * sex + cr(age, df=4)"; default: each column by itself',
        ("odds",),
    )
    link: str | None = _declare(
        forms.choice("logit", "probit", "cloglog", "loglog", "cauchit"),
        "default: logit, the only one that gives odds ratios",
        ("odds",),
    )
    partial: Sequence[Name] = _declare(
        forms.COLUMNS, "give these a coefficient for each threshold", ("odds",), default=()
    )
    random: Name | None = _design("a random intercept for each value, such as a patient", ("odds",))
    strata: Name | None = _design("the strata of a survey with sampling weights", ("odds",))
    intervals: str | None = _declare(
        forms.choice("wald", "profile"),
        "the coefficients' confidence intervals; default: wald",
        ("odds",),
    )

    columns: Sequence[Name] | None = _declare(
        forms.COLUMNS, "use only these as inputs", TRAINING, COLUMNS
    )
    drop: Sequence[Name] = _reading("leave these out")
    numeric: Sequence[Name] = _reading("read these as numbers, and text as missing", ALL)
    categorical: Sequence[Name] = _reading("read these as unordered categories")
    verbatim: Sequence[Name] = _reading("as categories in which case counts and NA is a value")
    multiple: Sequence[Name] = _reading("as multi-select answers, such as 1,3 or swim;gym")
    text: Sequence[Name] = _reading("as free text, such as a review, to learn from", TUNING)
    input_order: Mapping[Name, Sequence[Name]] | None = _declare(
        forms.SCALE_PER_COLUMN,
        "an input's values, lowest first; repeat the flag for each column",
        TRAINING,
        COLUMNS,
        role="reading",
    )
    missing: Sequence[Name] | Mapping[Name, Sequence[Name]] = _declare(
        forms.MISSING_CODES,
        "missing-value codes besides blank, NA and ?, in every column, or in one",
        ALL,
        COLUMNS,
        default=(),
    )

    labelled_as: str | None = _declare(
        forms.choice("codes", "labels"),
        "what a column holds, if its numerals could be training's value labels or their codes",
        ("predict", "evaluate"),
        COLUMNS,
    )

    sheet: Name | None = _file(forms.NAME, "the sheet of a workbook")
    encoding: str | None = _file(forms.text("NAME"), "such as utf-8, cp1250 or shift-jis")
    separator: str | None = _file(
        forms.text("SIGN"), "comma, semicolon, tab, space or any one character"
    )
    decimal: str | None = _declare(
        forms.choice("point", "comma", ".", ",", metavar="MARK"), "point or comma", ALL, FILE
    )
    header_line: int | None = _file(forms.integer(1), "the line with the column names")
    header_rows: int | None = _file(forms.integer(1, 10), "how many rows the header takes")
    no_header: bool = _file(
        forms.SWITCH, "the first row holds data; the columns are called 1, 2, ...", False
    )
    skip_lines: Sequence[int] = _file(forms.LINES, "leave these lines out", ())
    pad_rows: bool = _file(forms.SWITCH, "a short row ends in blank cells", False)

    def __post_init__(self) -> None:
        first: dict[str, str] = {}
        for name in self.given():
            word = declarations()[name].exclusive
            if word and first.setdefault(word, name) != name:
                raise InputError(f"Give either {option(first[word])} or {option(name)}, not both.")

    @classmethod
    def of_entry(cls, entry: Mapping[str, Any]) -> Self:
        """The options among the keys of a data set's entry in a config that was checked."""
        return cls(**{name: entry[name] for name in entry.keys() & declarations().keys()})

    def chosen(self) -> tuple[str, Sequence[Name] | None]:
        """The option that names the inputs, and those names. With None, all columns are inputs."""
        if self.formula is not None:
            return "formula", names_in(self.formula)
        return "columns", self.columns

    def given(self) -> dict[str, Any]:
        """The options that are set, as a config would hold them."""
        values = ((each, getattr(self, each.name)) for each in fields(self))
        return {each.name: value for each, value in values if value is not each.default}


@cache
def declarations() -> dict[str, Declaration]:
    return {each.name: each.metadata["declaration"] for each in fields(TableOptions)}


def taken_by(command: Command) -> dict[str, Declaration]:
    return {name: each for name, each in declarations().items() if command in each.commands}


def with_role(role: str) -> list[str]:
    return [name for name, each in declarations().items() if each.role == role]
