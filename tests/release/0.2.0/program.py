"""A user's program, which uses the names, arguments and flags that release 0.2.0 added."""

import inspect
from pathlib import Path

import numpy as np
import pandas as pd
from sklearn import config_context
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import KFold, cross_val_score
from sklearn.pipeline import make_pipeline

import ordlab
import ordlab.metrics
import ordlab.model.file
from ordlab.base import OrdinalClassifier
from ordlab.baseline import MedianGrade
from ordlab.core.scorer import Scorer
from ordlab.model import Evaluation, Model, evaluate, fit, load, save
from ordlab.odds import OddsRatios, odds_ratios

HERE = Path(__file__).parent
TABLE = pd.read_csv(HERE / "rows.csv")
GRADES = ["low", "mid", "high"]
COSTS = pd.DataFrame([[0, 1, 2], [2, 0, 1], [10, 5, 0]], index=GRADES, columns=GRADES)
METRICS = "mze accuracy mae mmae amae max_mae qwk spearman kendall".split()  # noqa: SIM905
ESTIMATORS = """MLVQ GMLVQ OMLVQ OGMLVQ SoftOLVQ SVORIM SVOREX REDSVM UOKL MSOKL KDLOR KernelOGMLVQ
    ProportionalOdds OrdinalForest OrdinalBoosting WeightedLogitBoost AutoOrdinal GPOR
    DecomposedKernel OrdinalSearchCV TableEncoder""".split()  # noqa: SIM905
METHODS = """fit predict predict_proba predict_exceedance step_scores project calibrate score
    transform fit_transform get_feature_names_out""".split()  # noqa: SIM905
ATTRIBUTES = {
    Evaluation: """metric summary baseline confusion grades reliability calibration coverage drift
        grade_drift warnings notes""",
    OddsRatios: """target grades ratios thresholds tests assumption overall_assumption
        ratios_by_step effects rows_used rows_left_out cases groups log_likelihood
        null_log_likelihood aic method warnings notes""",
}

READING = {
    "columns": ["dose", "age", "site", "size", "sports", "lab", "pain"],
    "multiple": ["sports"],
    "input_order": {"size": ["S", "M", "L"]},
    "missing": {"pain": [99]},
}
PLAIN = {"order": GRADES, "columns": ["dose", "age"], "method": "proportionalodds"}

_READING = (
    "--target fine --order low,mid,high,top --merge high,top --multiple sports "
    "--columns dose,age,size,sports,pain --input-order size=S,M,L --missing pain=99 "
    "--header-rows 1 --force"
)
_COUNTS = "--weight n --weight-kind counts"
_SAMPLING = "--weight share --weight-kind sampling --group patient --group-duplicates"
_PLAIN = "--target grade --order low,mid,high --columns dose,age"
_NO_HEADER = "partitions/train_toy.0 --no-header --separator space"
COMMANDS = {
    "odds": [
        f"odds rows.csv {_READING} {_COUNTS} --reference size=M --per pain=5 --out out/odds",
        f"odds rows.csv {_PLAIN} {_SAMPLING} --out out/survey",
        f"odds {_NO_HEADER} --target 3 --out out/bare",
    ],
    "fit, predict and evaluate": [
        f"fit rows.csv {_READING} {_SAMPLING} --metric mmae --config own.yaml --cores 1 --out m",
        "predict m rows.csv --coverage 0.8 --reasons 2 --header-rows 1 --force --out out/new.csv",
        f"evaluate m rows.csv --target fine {_SAMPLING} --missing pain=99 --numeric age "
        "--header-rows 1 --coverage 0.8 --seed 1 --force --out out/check",
        f"fit rows.csv {_PLAIN} {_COUNTS} --costs costs.csv --method proportionalodds --out m",
        "predict m rows.csv --out out/costly.csv",
        *(f"predict m rows.csv --out out/new.{end}" for end in ("tsv", "xlsx", "ods", "parquet")),
        *(f"predict m rows.csv --out out/new.{end}" for end in ("csv.gz", "sav", "dta")),
        f"fit {_NO_HEADER} --target 3 --effort quick --cores 1 --out m",
        f"predict m {_NO_HEADER} --out bare.csv",
        f"evaluate m {_NO_HEADER}",
    ],
    "compare": [
        f"compare rows.csv {_PLAIN} {_COUNTS} --costs costs.csv --time day --dates day-first "
        "--splits 2 --methods proportionalodds,auto --effort quick --force --cores 1 --out out",
    ],
}
TARGETS = [
    *("development-tables", "verify_development-tables", "published", "verify_published"),
    *("reports/paper/lvq/figure-6.png", "reports/paper/kernel/table-3.tex"),
    *("--config", "rerun=ogmlvq"),
]


class Shares(OrdinalClassifier):
    def __init__(self, order=None, classes=None, class_weight=None):
        self.order = order
        self.classes = classes
        self.class_weight = class_weight

    def fit(self, X, y):
        _, ranks = self._check_training(X, y)
        self.shares_ = (ranks[:, None] > np.arange(len(self.grades_) - 1)).mean(axis=0)
        return self

    def _exceedance(self, X):
        return np.tile(self.shares_, (len(X), 1))


def numbers():
    found = _estimators() | _metrics() | _models()
    assert "GPOR" in ordlab.model.file.CLASSES
    assert isinstance(ordlab.metrics.mae_scorer, Scorer)
    assert isinstance(ordlab.__version__, str)
    return {name: np.asarray(value, dtype=float).tolist() for name, value in found.items()}


def _estimators():
    X, y, n = TABLE[["dose", "age"]], TABLE["grade"], TABLE["n"]
    models = {
        "ProportionalOdds": ordlab.ProportionalOdds(order=GRADES, class_weight="balanced"),
        "SVORIM": ordlab.SVORIM(order=GRADES, class_weight={"high": 2}, calibration="fit"),
        "KDLOR": ordlab.KDLOR(order=GRADES, class_weight=[1, 1, 2]),
        "GPOR": ordlab.GPOR("rough", max_iter=3, order=GRADES),
        "SoftOLVQ": ordlab.SoftOLVQ(1, alpha=1.0, max_iter=5, order=GRADES),
        "MedianGrade": MedianGrade(order=GRADES),
        "OrdinalSearchCV": ordlab.OrdinalSearchCV(
            ordlab.ProportionalOdds(), {"alpha": [0.1, 99]}, scoring="rps", cv=3, order=GRADES
        ),
    }
    found = {
        name: model.fit(X, y, sample_weight=n).predict_proba(X[:3])
        for name, model in models.items()
    }
    assert all(list(model.grades_) == GRADES for model in models.values())
    assert all(list(model.classes_) == sorted(GRADES) for model in models.values())
    found["best_score"] = models["OrdinalSearchCV"].best_score_
    found["Shares"] = Shares(order=GRADES).fit(X, y).predict_proba(X[:3])
    found["kernel"] = ordlab.DecomposedKernel(order=GRADES).fit(X, y).kernel_weights_
    found["coef"] = ordlab.SVORIM(kernel="linear", order=GRADES).fit(X, y).coef_
    frame = TABLE[["dose", "site", "lab"]]
    encoder = ordlab.TableEncoder().set_output(transform="pandas")
    encoded = encoder.fit_transform(frame, sample_weight=n)
    assert list(encoded) == list(encoder.get_feature_names_out())
    found["encoded"] = encoded[:3]
    pipeline = make_pipeline(ordlab.TableEncoder(mark_gaps=False), models["ProportionalOdds"])
    found["pipeline"] = pipeline.fit(frame, y).predict_proba(frame[:3])
    return found


def _metrics():
    X, y, n = TABLE[["dose", "age"]], TABLE["grade"], TABLE["n"]
    odds = ordlab.ProportionalOdds(order=GRADES).fit(X, y)
    options = {"labels": GRADES, "sample_weight": n}
    found = {"rps": ordlab.metrics.rps(y, odds.predict_proba(X), columns=odds.classes_, **options)}
    for name in METRICS:
        found[name] = getattr(ordlab.metrics, name)(y, odds.predict(X), **options)
        found[f"{name}_scorer"] = getattr(ordlab.metrics, f"{name}_scorer")(odds, X, y, n)
    qwk = ordlab.metrics.qwk_scorer
    found["labels"] = cross_val_score(LogisticRegression(), X, y, scoring=qwk.with_labels(GRADES))
    with config_context(enable_metadata_routing=True):
        found["routed"] = cross_val_score(
            odds.set_fit_request(sample_weight=True),
            X,
            y,
            cv=KFold(3),
            scoring=qwk.set_score_request(sample_weight=True),
            params={"sample_weight": n},
        )
    return found


def _models():
    own = {"methods": {"mine": {"estimator": "ordlab.ProportionalOdds", "params": {"alpha": 9.0}}}}
    choices = {
        **{metric: {"metric": metric} for metric in ("mae", "mmae", "qwk", "mze")},
        "frame of costs": {"costs": COSTS, "weight": "n", "weight_kind": "counts"},
        "file of costs": {"costs": HERE / "costs.csv", "group": "patient"},
        "dict of costs": {"costs": COSTS.to_dict("index"), "group_duplicates": True},
        "array of costs": {"costs": COSTS.to_numpy(), "weight": "share"},
        "reading": READING,
        "config": {"config": own, "method": "mine"},
        "config file": {"config": HERE / "own.yaml", "method": "mine", "seed": 1},
    }
    found = {}
    for name, options in choices.items():
        model = fit(TABLE, "grade", **PLAIN | options)
        ranges = model.predict_range(TABLE[:12], coverage=0.8)
        grades = [model.predict(TABLE[:12]), ranges["lowest"], ranges["highest"]]
        found[f"grades by {name}"] = [each.cat.codes for each in grades]
        found[f"probabilities by {name}"] = model.predict_proba(TABLE[:3])
        assert model.loss.metric == options.get("metric", "cost" if "costs" in options else "mae")
        assert (model.loss.costs is not None) == ("costs" in options)
    assert list(model.reasons(TABLE[:3], n_reasons=2)) == ["reason_1", "reason_2"]
    for name in ("encoder", "schema", "rule", "ranges", "usual", "profile"):
        assert getattr(model, name) is not None
    assert all(isinstance(line, str) for line in model.notes)
    return found


def results():
    """Results of each kind, with warnings in them."""
    merged = {"order": [*GRADES, "top"], "merge": ["high", "top"]}
    survey = {"weight": "share", "weight_kind": "sampling", "group": "patient"}
    counts = {"weight": "n", "weight_kind": "counts"}
    model = fit(TABLE[:48], "fine", method="proportionalodds", **merged, **READING)
    costly = fit(TABLE[:48], "grade", costs=COSTS, **PLAIN)
    return {
        "evaluation": evaluate(model, TABLE[48:], coverage=0.8, seed=1, **survey),
        "evaluation-costs": evaluate(costly, TABLE[30:], target="grade", **counts),
        "odds-ratios": odds_ratios(
            TABLE, "fine", reference={"site": "north"}, per={"pain": 5}, **merged, **READING
        ),
        "odds-ratios-survey": odds_ratios(
            TABLE, "grade", order=GRADES, columns=["dose", "site"], **survey
        ),
    }


def contents(result):
    """The documented attributes of a result, as plain data."""
    return {name: _plain(getattr(result, name)) for name in ATTRIBUTES[type(result)].split()}


def _plain(value):
    if isinstance(value, pd.DataFrame):
        return {str(name): _plain(list(column)) for name, column in value.reset_index().items()}
    if isinstance(value, pd.Series):
        return {name: _plain(item) for name, item in value.items()}
    if hasattr(value, "chi_square"):
        return {name: _plain(getattr(value, name)) for name in ("chi_square", "df", "p")}
    if hasattr(value, "statement"):
        return {name: getattr(value, name) for name in ("kind", "statement", "advice", "text")}
    if isinstance(value, list):
        return [_plain(item) for item in value]
    if isinstance(value, float):
        return None if np.isnan(value) else float(f"{value:.7g}")
    return value.item() if isinstance(value, np.generic) else value


def interface(function):
    """The parameters in their order, with their defaults."""
    parameters = inspect.signature(function).parameters.values()
    return {
        "positional": [each.name for each in parameters if each.kind == each.POSITIONAL_OR_KEYWORD],
        "defaults": {
            each.name: repr(each.default) for each in parameters if each.default is not each.empty
        },
    }


def interfaces():
    found = {function.__name__: function for function in (fit, evaluate, load, save, odds_ratios)}
    found |= {name: getattr(ordlab.metrics, name) for name in [*METRICS, "rps"]}
    classes = {getattr(ordlab, name): ["__init__", *METHODS] for name in ESTIMATORS} | {
        MedianGrade: ["__init__", *METHODS],
        Model: ["predict", "predict_proba", "predict_range", "reasons"],
        Scorer: ["__call__", "with_labels", "set_score_request"],
    }
    for kind, names in classes.items():
        methods = {name: getattr(kind, name) for name in names if hasattr(kind, name)}
        found |= {f"{kind.__name__}.{name}": method for name, method in methods.items()}
    return {name: interface(function) for name, function in found.items()}
