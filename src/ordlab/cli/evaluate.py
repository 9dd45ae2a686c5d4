"""`ordlab evaluate`: a saved model's scores on new rows, on the terminal and as a report."""

from argparse import Namespace

import numpy as np

from ordlab.analysis.evaluation import Evaluation
from ordlab.catalogue.options import table_options
from ordlab.cli.outputs import check_output_folder, stamp_of
from ordlab.cli.table_flags import given_options
from ordlab.data.prepare import prepare_table
from ordlab.messages import warnings_last
from ordlab.model import load_table_model
from ordlab.model.evaluation import evaluate_rows
from ordlab.report.engine.page import write_report
from ordlab.report.user.evaluation import FOLDER, MEASURES, sections, summary_text
from ordlab.report.user.evaluation_findings import between

OUR_NAMES = ("index.html", "summary.csv", "overview.pdf", "overview.png", FOLDER)


def run(arguments: Namespace) -> None:
    out, inputs = arguments.out, (arguments.model, arguments.table)
    if out:
        check_output_folder(out, "evaluate", OUR_NAMES, *inputs, force=arguments.force)
    model = load_table_model(arguments.model)
    options = table_options("evaluate", given_options(arguments))
    data, _ = prepare_table(arguments.table, options, "evaluate", model)
    evaluation, messages = evaluate_rows(model, data, arguments.coverage, arguments.seed)
    introduction = (
        f"The model {arguments.model.name} ({model.method}) was scored on {arguments.table.name}."
    )
    page = sections(evaluation, data, messages, introduction)
    print(*warnings_last([*data.notes, *messages]), "", _scores(evaluation), "", sep="\n")
    for finding in page[1].findings:
        answer = f" {finding.status.capitalize()}." if finding.statement.endswith("?") else ""
        print(f"{finding.statement}{answer} {finding.evidence}")
    if out:
        title = f"{arguments.model.name} on {arguments.table.name}"
        files = {"summary.csv": summary_text(evaluation)}
        write_report(stamp_of(out, "evaluate"), title, page, files)
        print(f"\nReport: {out / 'index.html'}")


def _scores(evaluation: Evaluation) -> str:
    lines = [f"{'':10}{'model':>9}  {'95% confidence interval':24}{'baseline':>9}"]
    for metric, score in evaluation.summary.iterrows():
        ours = "undefined" if np.isnan(score["mean"]) else f"{score['mean']:.3f}"
        base = "" if np.isnan(score["baseline"]) else f"{score['baseline']:.3f}"
        ends = between(score["low"], score["high"])
        lines.append(f"{MEASURES[metric].label:10}{ours:>9}  {ends:24}{base:>9}".rstrip())
    return "\n".join(lines)
