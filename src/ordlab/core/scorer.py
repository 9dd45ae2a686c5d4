"""A metric in the form that scikit-learn's `scoring=` takes."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any, Self

from ordlab.core import losses
from ordlab.core.labels import check_scale
from ordlab.core.scales import scoring_scale


@dataclass(frozen=True)
class Scorer:
    """For `scoring=`. Errors are negated, because scikit-learn takes greater to be better."""

    metric: Callable[..., float]
    sign: int
    labels: tuple[Any, ...] | None = None
    weight_request: bool | str | None = None

    def __call__(self, estimator: Any, X: Any, y_true: Any, sample_weight: Any = None) -> float:
        name = self.metric.__name__
        options = {"labels": self.labels, "sample_weight": sample_weight}
        if self.labels is None and name not in ("mze", "accuracy"):  # these need no order
            options["labels"] = scoring_scale(estimator, y_true, losses.as_column(y_true, "y_true"))
        if self.needs_probabilities:
            options["columns"] = estimator.classes_
            return self.sign * self.metric(y_true, estimator.predict_proba(X), **options)
        return self.sign * self.metric(y_true, estimator.predict(X), **options)

    @property
    def needs_probabilities(self) -> bool:
        return self.metric.__name__ == "rps"

    def with_labels(self, labels: Any) -> Self:
        """A copy that scores on this scale, lowest grade first, whatever the estimator has."""
        return replace(self, labels=tuple(check_scale(labels, "labels").tolist()))

    def set_score_request(self, *, sample_weight: bool | str | None) -> Self:
        """A copy that asks for weights, or declines them, under scikit-learn's metadata routing.

        The scorer itself stays as it is, since the whole program shares it.
        """
        return replace(self, weight_request=sample_weight)

    def get_metadata_routing(self) -> Any:
        # Imported here, since the metrics alone have no need of scikit-learn.
        from sklearn.utils.metadata_routing import MetadataRequest

        request = MetadataRequest(owner=repr(self))
        request.score.add_request(param="sample_weight", alias=self.weight_request)
        return request

    def _accept_sample_weight(self) -> bool:
        """`GridSearchCV` asks this of each scorer in a dict."""
        return True

    def __repr__(self) -> str:
        scale = "" if self.labels is None else f".with_labels({list(self.labels)})"
        return f"{self.metric.__name__}_scorer{scale}"


accuracy_scorer = Scorer(losses.accuracy, 1)
amae_scorer = Scorer(losses.amae, -1)
kendall_scorer = Scorer(losses.kendall, 1)
mae_scorer = Scorer(losses.mae, -1)
max_mae_scorer = Scorer(losses.max_mae, -1)
mmae_scorer = Scorer(losses.mmae, -1)
mze_scorer = Scorer(losses.mze, -1)
qwk_scorer = Scorer(losses.qwk, 1)
rps_scorer = Scorer(losses.rps, -1)
spearman_scorer = Scorer(losses.spearman, 1)

LOSS_SCORERS = {
    "accuracy": accuracy_scorer,
    "amae": amae_scorer,
    "kendall": kendall_scorer,
    "mae": mae_scorer,
    "max_mae": max_mae_scorer,
    "mmae": mmae_scorer,
    "mze": mze_scorer,
    "qwk": qwk_scorer,
    "rps": rps_scorer,
    "spearman": spearman_scorer,
}
