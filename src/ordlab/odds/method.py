"""The sentences that say how a model was fitted, as a paper's methods would."""

from ordlab.data.tables.cells import counted, listing, quote
from ordlab.messages import option
from ordlab.odds.estimates import Estimates
from ordlab.odds.mixed import MixedFit
from ordlab.odds.nested import can_refit
from ordlab.odds.sample import Sample, is_survey
from ordlab.options.table import TableOptions


def method_of(estimates: Estimates, options: TableOptions) -> list[str]:
    return [*_rows(estimates.design.sample), *_model(estimates, options), _errors(estimates)]


def _rows(sample: Sample) -> list[str]:
    data, rows = sample.data, counted(len(sample.ranks), "row")
    sentences = [f"All {rows} are used; none has a missing value."]
    if not sample.complete.all():
        missing = data.inputs.isna().sum().items()
        where = ", ".join(f"{quote(name)} {count:,}" for name, count in missing if count)
        sentences = [
            f"{rows} are used, and {(~sample.complete).sum():,} left out for missing values "
            f"({where}). Nothing is imputed."
        ]
    if unused := [grade for grade in data.grades if grade not in sample.grades]:
        sentences.append(f"No row that is used has grade {listing(unused)}, so it is left out.")
    if is_survey(data):
        sentences.append("Weights are sampling weights: only their proportions matter.")
    elif data.weights is not None:
        sentences.append(
            f"Weights are counts: the rows stand for {sample.cases.sum():,.10g} cases."
        )
    return sentences


def _model(estimates: Estimates, options: TableOptions) -> list[str]:
    design, sentences = estimates.design, []
    if design.link.name != "logit":
        sentences.append(f"The link is {design.link.name}.")
    elif len(design.sample.grades) == 2 and design.sample.subjects is None:
        sentences.append("With two grades this is ordinary logistic regression.")
    if options.formula:
        sentences.append(f"The formula is {options.formula}.")
    if freed := [name for name in design.sample.inputs if name in design.freed]:
        sentences.append(f"Each threshold has its own {design.noun} for {listing(freed)}.")
    if isinstance(estimates.fit, MixedFit):
        sentences.append(
            f"Each of the {design.sample.n_groups:,} values of {quote(options.random or '')} has a "
            "normal random intercept, integrated out by adaptive Gauss-Hermite quadrature with "
            f"{estimates.fit.mixed.n_nodes} points."
        )
    if not can_refit(design):
        sentences.append(
            "The model is too large to refit for each term, so there are no likelihood-ratio "
            f"tests. For those, choose fewer columns with {option('columns')}."
        )
    return sentences


def _errors(estimates: Estimates) -> str:
    sample, sampling = estimates.design.sample, estimates.sampling
    if sampling.clusters is not None:
        kind = (
            f"clustered in {sample.n_groups:,} groups" if sample.n_groups else "robust (sandwich)"
        )
        if sampling.strata is not None:
            kind += f" within {sampling.n_strata:,} strata"
        t = f"t with {counted(sampling.df, 'degree')} of freedom"
        return f"Standard errors are {kind}; confidence intervals and p use {t}."
    units = "cases" if sample.subjects is None else "groups"
    intervals = "Wald confidence intervals"
    if estimates.is_profiled:
        intervals = "profile-likelihood confidence intervals for the coefficients, and Wald's p"
    return f"Standard errors assume independent {units}, with {intervals}."
