"""Advice can be pasted: each spelling of an option parses back to the value that it names."""

import ast
import re
import shlex
from pathlib import Path

import pandas as pd
import pytest
import yaml
from reading import load_table

import ordlab
from ordlab.cli.arguments import parse_arguments
from ordlab.cli.table_flags import given_options
from ordlab.errors import InputError
from ordlab.messages import option, options_spelt_as
from ordlab.model import fit

VALUES = [
    ("drop", ["x"]),
    ("drop", ["a, b", 'the "best"', "$(rm x)", "größe", "it's"]),
    ("order", ["-1", "0", "1"]),
    ("group", "patient id"),
    ("group", "-id"),
    ("group_duplicates", True),
    ("skip_lines", [3, 9]),
    ("weight_kind", "counts"),
    ("input_order", {"a=b": ["S", "M, or so"], "size": ["S", "L"]}),
    ("reference", {"arm": "usual care"}),
    ("per", {"age": 10.0}),
]


@pytest.mark.parametrize(("name", "value"), VALUES)
def test_a_flag_parses_back(name, value):
    with options_spelt_as("flag"):
        words = shlex.split(option(name, value))
    arguments = parse_arguments(["odds", "t.csv", "--target=y", "--out=d", *words])
    assert given_options(arguments) == {"target": "y", name: value}


@pytest.mark.parametrize(("name", "value"), VALUES)
def test_a_keyword_parses_back(name, value):
    (keyword,) = ast.parse(f"fit({option(name, value)})", mode="eval").body.keywords
    assert (keyword.arg, ast.literal_eval(keyword.value)) == (name, value)


@pytest.mark.parametrize(("name", "value"), VALUES)
def test_a_config_key_parses_back(name, value):
    with options_spelt_as("config"):
        assert yaml.safe_load(option(name, value).strip("`")) == {name: value}


# Modules that call or describe another program's command line, and the one that spells flags.
MAY_HOLD_FLAGS = ("cli/", "messages.py", "data/fetch.py", "pipeline/launcher.py", "pipeline/steps/")


def test_no_flag_is_spelt_by_hand_below_the_commands():
    """Such advice would be wrong in Python and in a config. Docstrings may name flags."""
    package, found = Path(ordlab.__file__).parent, []
    for path in package.rglob("*.py"):
        if path.relative_to(package).as_posix().startswith(MAY_HOLD_FLAGS):
            continue
        nodes = list(ast.walk(ast.parse(path.read_text(encoding="utf-8"))))
        docstrings = {node.value for node in nodes if isinstance(node, ast.Expr)}
        found += [
            (path.name, node.value)
            for node in nodes
            if isinstance(node, ast.Constant) and node not in docstrings
            if re.search(r"(?<![\w-])(?<!snakemake )--[a-z]{2}", str(node.value))
        ]
    assert found == []


def test_advice_on_a_frame_names_no_option_of_files():
    frame = pd.DataFrame({"name": [*"abab", "Total"], "y": [1, 2, 1, 2, 6]})
    with pytest.raises(InputError, match=r"row of totals\. Leave it out, or"):
        load_table(frame, {"target": "y"})


@pytest.mark.parametrize("cell", ["many", "1,500"])
def test_advice_from_predict_names_no_option(cell):
    model = fit(pd.DataFrame({"x": [1, 50, 2000, 7] * 3, "y": [1, 2] * 6}), "y", method="median")
    with pytest.raises(InputError) as error:
        model.predict(pd.DataFrame({"x": [cell]}))
    assert cell in str(error.value)
    assert "=" not in str(error.value)
