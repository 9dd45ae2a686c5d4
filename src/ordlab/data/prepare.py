"""From a table as it was read to the data set that methods are trained and scored on."""

from ordlab.data.arrange import arrange
from ordlab.data.costs import with_loss
from ordlab.data.dataset import Dataset
from ordlab.data.tables.reader import Options
from ordlab.data.weights import as_cases


def prepare(data: Dataset, entry: Options) -> Dataset:
    """Apply the options that are not about reading: grades, splits, weights and the loss."""
    cases = as_cases(arrange(data, entry), kind_is_stated="weight_kind" in entry)
    return with_loss(cases, entry.get("metric"), entry.get("costs"))
