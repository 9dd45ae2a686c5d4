"""Advice can be pasted: each spelling of an option parses back to the value that it names."""

import ast
import shlex

import pytest
import yaml

from ordlab.cli.arguments import parse_arguments
from ordlab.cli.table_flags import given_options
from ordlab.messages import option, options_spelt_as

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
