"""A user's table as the regression reads it, and new rows read in the same way."""

from dataclasses import dataclass, replace
from pathlib import Path

import pandas as pd

from ordlab.data.dataset import Dataset
from ordlab.data.encode import Encoder
from ordlab.data.prepare import prepare_table
from ordlab.data.tables.cells import listing, match, tidy
from ordlab.data.tables.columns.table import Table
from ordlab.data.tables.record import Schema
from ordlab.data.tables.values.align import NO_INPUT, UNSEEN, Aligner
from ordlab.errors import InputError
from ordlab.messages import Message, note, option
from ordlab.odds.formula import check_notation, named_as_categories
from ordlab.odds.terms import is_categorical
from ordlab.options.table import TableOptions

PERCENT = "%"
ROWS_FOR_SCALE = 5000


@dataclass(frozen=True)
class Reading:
    """How the table was read."""

    schema: Schema
    encoder: Encoder  # only to tell which new values lie far outside the table's
    as_categories: list[str]  # by C() in the formula

    @property
    def units(self) -> dict[str, str]:
        return {record.name: record.unit for record in self.schema.columns if record.unit}

    @property
    def percentages(self) -> list[str]:
        return [name for name, unit in self.units.items() if unit == PERCENT]

    def as_shown(self, inputs: pd.DataFrame) -> pd.DataFrame:
        """The reader gives 45% as 0.45, where the file shows 45."""
        inputs = inputs.copy()
        for name in self.percentages:
            inputs[name] = (inputs[name] * 100).round(12)
        for name in self.as_categories:
            inputs[name] = pd.Categorical(inputs[name]).rename_categories(tidy)
        return inputs

    def new_rows(self, frame: pd.DataFrame) -> tuple[pd.DataFrame, list[Message]]:
        table = Table.from_frame(frame)
        aligner = Aligner(self.schema, self.encoder, None, table.decimal)
        inputs = self.as_shown(aligner.read(table))
        # Those two speak of imputing, which the regression never does.
        return inputs, [each for each in aligner.warnings() if each.kind not in (UNSEEN, NO_INPUT)]


def regression_table(source: Path | pd.DataFrame, options: TableOptions) -> tuple[Dataset, Reading]:
    _check_combination(options)
    if options.formula is not None:
        check_notation(options.formula)
    data, schema = prepare_table(source, options, "odds")
    _check_weights(data, options)
    numbers = [str(name) for name, values in data.inputs.items() if not is_categorical(values)]
    asked = match(named_as_categories(options.formula or ""), numbers)
    encoder = Encoder.learn(data.inputs.iloc[:: len(data.ranks) // ROWS_FOR_SCALE + 1])
    reading = Reading(schema, encoder, [numbers[at] for at in dict.fromkeys(asked) if at >= 0])
    notes = [each for each in data.notes if each.kind != f"unit {PERCENT}"]
    if names := reading.percentages:
        notes.append(note(f"In percentage points, so that 45% is 45: {listing(names)}."))
    if names := reading.as_categories:
        notes.append(note(f"The formula takes as categories: {listing(names)}."))
    return replace(data, inputs=reading.as_shown(data.inputs), notes=notes), reading


def _check_combination(options: TableOptions) -> None:
    given = options.given()
    both_model_groups = "each is a way to allow for related rows, and they give different estimates"
    reasons = {
        ("formula", "columns"): "the formula already names the model's columns",
        ("random", "group"): both_model_groups,
        ("random", "group_duplicates"): both_model_groups,
        ("random", "strata"): "the mixed model has no standard errors for a survey's design",
    }
    for (first, second), reason in reasons.items():
        if given.get(first) is not None and given.get(second) not in (None, False):
            raise InputError(f"Give either {option(first)} or {option(second)}: {reason}.")


def _check_weights(data: Dataset, options: TableOptions) -> None:
    is_survey = data.weights is not None and data.weight_kind == "sampling"
    if options.strata is not None and not is_survey:
        raise InputError(
            f"{option('strata')} describes a survey's design, so it needs sampling weights. Give "
            f"{option('weight')} and {option('weight_kind', 'sampling')}."
        )
    if options.random is not None and is_survey:
        raise InputError(
            f"{option('random')} cannot take sampling weights: a mixed model would need one weight "
            f"for the group and another for the row. Give {option('group', options.random)} "
            f"instead, or {option('weight_kind', 'counts')} if the weights are counts."
        )
    is_robust = is_survey or (data.groups is not None and options.random is None)
    if options.intervals == "profile" and is_robust:
        raise InputError(
            f"{option('intervals', 'profile')} needs a true likelihood, and with sampling weights "
            f"or {option('group')} there is none. Omit it, for robust confidence intervals."
        )
