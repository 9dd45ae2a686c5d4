"""The flags of the subcommands."""

import os
from argparse import Action, ArgumentParser, Namespace
from collections.abc import Sequence
from pathlib import Path

from ordlab import __version__
from ordlab.cli.table_flags import add_table_flags
from ordlab.messages import flag
from ordlab.options.forms import SWITCH, names, share, whole
from ordlab.options.table import declarations

LISTS = 'Lists are separated by commas. Put "double quotes" around an item that holds one.'


class _PrintSnakefile(Action):
    def __call__(self, parser: ArgumentParser, *_: object, **__: object) -> None:
        from ordlab.catalogue.entries import workflow_root  # `--help` has no need of YAML

        print(workflow_root() / "Snakefile")
        parser.exit()


def parse_arguments(argv: Sequence[str]) -> Namespace:
    parser = ArgumentParser(
        prog="ordlab", description="Ordinal classification of a table with a graded column."
    )
    parser.add_argument("--version", action="version", version=f"ordlab {__version__}")
    parser.add_argument(
        "--snakefile", action=_PrintSnakefile, nargs=0, help="show where the workflow is and exit"
    )
    commands = parser.add_subparsers(dest="command", required=True)
    for name, add_flags, summary in (
        ("odds", _odds_flags, "Report the odds ratios of a proportional odds model."),
        ("compare", _compare_flags, "Rank methods on held-out rows, and write a report."),
        ("fit", _fit_flags, "Tune and train one method on all rows, and save the model."),
        ("predict", _predict_flags, "Add a grade and its probabilities to each row of a table."),
        ("evaluate", _evaluate_flags, "Score a saved model on new rows whose grades are known."),
    ):
        command = commands.add_parser(name, help=summary, description=summary, epilog=LISTS)
        add_flags(command)
        command.add_argument("--force", action="store_true", help="replace other kinds of file too")
    return parser.parse_args(_join_dashed_values(argv))


def _join_dashed_values(argv: Sequence[str]) -> list[str]:
    """Keep argparse from taking the value in `--order -1,0,1` for a flag."""
    with_value = {flag(name) for name, each in declarations().items() if each.form is not SWITCH}
    joined: list[str] = []
    for word in argv:
        is_flag = word.startswith("--") and word[2:3].isalpha()
        if joined and joined[-1] in with_value and not is_flag:
            joined[-1] += f"={word}"
        else:
            joined.append(word)
    return joined


def _odds_flags(parser: ArgumentParser) -> None:
    add_table_flags(parser, "odds")
    _report_flag(parser)


def _compare_flags(parser: ArgumentParser) -> None:
    splits = add_table_flags(parser, "compare")["splits"].add_argument
    splits("--splits", metavar="N", type=whole(1, 1000), help="75/25 splits, or periods of --time")
    _training_flags(parser)
    add = parser.add_argument
    add("--methods", metavar="A,B", type=names, help="default: a few that suit the table's size")
    add("--profile", help="a Snakemake profile: a folder, or slurm, or generic")
    _report_flag(parser)


def _fit_flags(parser: ArgumentParser) -> None:
    add_table_flags(parser, "fit")
    _training_flags(parser)
    add = parser.add_argument
    add("--out", metavar="MODEL", type=Path, required=True, help="the model file to write")
    add("--method", type=str.lower, help="such as ogmlvq; default: auto, or the one in --config")


def _predict_flags(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("model", metavar="MODEL", type=Path, help="a file from `ordlab fit`")
    add_table_flags(parser, "predict")
    add("--out", metavar="FILE", type=Path, help="default: CSV on standard output")
    add("--coverage", metavar="P", type=share, help="add a prediction interval of this coverage")
    add("--reasons", metavar="N", type=whole(1), help="add each row's top N feature attributions")


def _evaluate_flags(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("model", metavar="MODEL", type=Path, help="a file from `ordlab fit`")
    add_table_flags(parser, "evaluate")
    add("--out", metavar="DIR", type=Path, help="the folder of a report; default: no report")
    add("--coverage", metavar="P", type=share, help="of the prediction intervals; default: 0.9")
    add("--seed", metavar="N", type=whole(0, 2**32 - 1), default=0, help="of the bootstrap")


def _training_flags(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("--config", metavar="FILE", type=Path, help="YAML with `methods:` of your own")
    efforts = ("quick", "normal", "thorough")
    add("--effort", type=str.lower, choices=efforts, help="of the method auto; default: normal")
    add("--seed", metavar="N", type=whole(0, 2**32 - 1), help="default: 0")
    add("--cores", metavar="N", type=whole(1), default=_cores(), help="default: all")


def _report_flag(parser: ArgumentParser) -> None:
    parser.add_argument("--out", metavar="DIR", type=Path, required=True, help="the report folder")


def _cores() -> int:
    if hasattr(os, "sched_getaffinity"):  # a scheduler may grant only some of a node's cores
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1
