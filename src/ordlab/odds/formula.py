"""A formula's terms, parsed and evaluated by formulaic.

formulaic runs the functions in a formula as Python. So it never sees a column's name, only a
stand-in such as `v0_`, and the code may hold nothing but arithmetic and the functions below.
"""

import ast
import re
from collections.abc import Sequence
from copy import deepcopy
from dataclasses import dataclass, field
from typing import Any

import numpy as np
import pandas as pd

from ordlab.core.arrays import Floats
from ordlab.data.tables.cells import listing, match, quote, suggestion
from ordlab.errors import InputError
from ordlab.messages import option
from ordlab.odds.terms import Inputs, is_categorical
from ordlab.options.formula import as_written, with_names_replaced

ARITHMETIC = ("log", "log2", "log10", "log1p", "exp", "sqrt", "abs", "minimum", "maximum")
FUNCTIONS = ("I", "center", "scale", "poly", "bs", "cr", "cs", "cc", *ARITHMETIC)

_STAND_IN = re.compile(r"\bv(\d+)_\b")
_AS_CATEGORY = re.compile(r"\bC\(\s*(v\d+_)\s*\)")
_SYNTAX = (
    *(ast.Expression, ast.Call, ast.keyword, ast.Name, ast.Load, ast.Constant, ast.List, ast.Tuple),
    *(ast.BinOp, ast.operator, ast.UnaryOp, ast.unaryop, ast.Compare, ast.cmpop),
)


@dataclass(frozen=True, eq=False)
class Transform:
    """A function in a formula. `state` has what it learnt from the table, such as knots."""

    label: str
    code: str
    names: dict[str, str]  # the column behind each stand-in
    is_smooth: bool
    state: dict[str, Any] = field(default_factory=dict)

    @property
    def columns(self) -> tuple[str, ...]:
        return tuple(self.names.values())

    def is_linear_in(self, column: str) -> bool:
        return re.fullmatch(r"(center|scale)\(v\d+_\)", self.code) is not None

    def learn(self, inputs: Inputs) -> Floats:
        """Fix the state on these rows, and evaluate them."""
        for name in self.columns:
            if self.is_smooth and is_categorical(inputs[name]):
                raise InputError(f"{self.label} needs numbers, but {quote(name)} holds categories.")
        values, state = self._materialise(inputs)
        self.state.update(state)
        if len(wrong := np.flatnonzero(~np.isfinite(values).all(axis=1))):
            where = ", ".join(f"{quote(name)} is {inputs[name][wrong[0]]}" for name in self.columns)
            raise InputError(f"{self.label} in {option('formula')} has no value where {where}.")
        return values

    def evaluate(self, inputs: Inputs) -> Floats:
        return self._materialise(inputs)[0]

    def _materialise(self, inputs: Inputs) -> tuple[Floats, dict[str, Any]]:
        from formulaic import ModelSpec
        from formulaic.errors import FormulaicError

        arrays = np.broadcast_arrays(*(np.atleast_1d(inputs[name]) for name in self.columns))
        spec = ModelSpec(
            formula=f"0 + I({self.code})" if self.is_smooth else f"0 + I(({self.code}) * 1.0)",
            transform_state=deepcopy(self.state),
            ensure_full_rank=False,
            na_action="ignore",
            output="numpy",
        )
        frame = pd.DataFrame(dict(zip(self.names, arrays, strict=True)))
        try:
            with np.errstate(all="ignore"):
                matrix = spec.get_model_matrix(frame, {at: getattr(np, at) for at in ARITHMETIC})
        except FormulaicError as error:
            cause = error.__cause__ or error
            raise InputError(f"{self.label} cannot be computed: {cause}") from None
        return np.asarray(matrix, dtype=float), matrix.model_spec.transform_state


# A column's name, or a function of columns.
Factor = str | Transform


def check_notation(formula: str) -> None:
    """Stop at what other programs' formulas have and ours lack, before the table is read."""
    bare = re.sub(r"\"[^\"]*\"|'[^']*'", "", with_names_replaced(formula, lambda _: "v0_"))
    problems = {
        "~": f"takes only what follows the ~. The graded column goes in {option('target')}",
        r"\|\s*v0_\s*\)": f"takes no random effect. Name the groups in {option('random')}",
        r"\bC\((?!\s*v0_\s*\))": f"takes C() of a column alone. See {option('reference')}",
        r"(?<![\w.])\.(?![\w.])": "takes no dot. Name each column",
        r"^(?![\s\S]*v0_)": "names no column",
    }
    for pattern, problem in problems.items():
        if re.search(pattern, bare):
            raise InputError(f"{option('formula')} {problem}.")


def named_as_categories(formula: str) -> list[str]:
    """The names that stand in C()."""
    code, names = _with_stand_ins(formula)
    return [names[stand_in] for stand_in in _AS_CATEGORY.findall(code)]


def inputs_named(name: str, inputs: Sequence[str], asked_by: str) -> list[str]:
    """The input of this name, or those that a multi-select column gives."""
    if (at := match([name], inputs)[0]) >= 0:
        return [inputs[at]]
    if options := [each for each in inputs if match([name], [each.partition(": ")[0]]) == [0]]:
        return options
    raise InputError(
        f"There is no input {quote(name)} for {asked_by}.{suggestion(name, inputs)} "
        f"The inputs are {listing(inputs, 30)}."
    )


def parse(formula: str, inputs: Sequence[str]) -> list[tuple[Factor, ...]]:
    """The products that the formula expands to, main effects first. Thresholds are its constant."""
    # Imported here, so that a model without a formula does not wait for it.
    from formulaic import Formula, SimpleFormula
    from formulaic.errors import FormulaicError

    def stand_ins(name: str) -> str:
        found = [f"v{inputs.index(at)}_" for at in inputs_named(name, inputs, option("formula"))]
        return found[0] if len(found) == 1 else f"({' + '.join(found)})"

    code = _AS_CATEGORY.sub(r"\1", with_names_replaced(formula, stand_ins))
    code = re.sub(r"\b(?:np|numpy)\.", "", code).replace("^", "**")
    try:
        parsed = Formula(code)
    except (FormulaicError, SyntaxError, ValueError):
        parsed = None
    if not isinstance(parsed, SimpleFormula):
        raise InputError(
            f"{option('formula')} cannot be read: {formula!r}. Join terms with +, * or :, close "
            "each bracket, and put a name that has spaces or signs in backticks."
        )
    products = [
        [factor.expr for factor in term.factors if _STAND_IN.search(factor.expr)] for term in parsed
    ]
    factors = {text: _factor(text, inputs) for product in products for text in product}
    for stand_in, power in re.findall(r"(v\d+_)\s*\*\*\s*(\d+)", code):
        if not any(f"{stand_in} ** " in text for text in factors):
            name = _with_names(stand_in, inputs)
            raise InputError(
                f"In a formula, {name}**{power} is just {name}. For a power, write "
                f"I({name}**{power})."
            )
    if not any(products):
        raise InputError(f"{option('formula')} leaves no term.")
    return [tuple(factors[text] for text in product) for product in products if product]


def _with_stand_ins(formula: str) -> tuple[str, dict[str, str]]:
    found: dict[str, str] = {}
    code = with_names_replaced(formula, lambda name: found.setdefault(name, f"v{len(found)}_"))
    return code, {stand_in: name for name, stand_in in found.items()}


def _with_names(code: str, inputs: Sequence[str]) -> str:
    return _STAND_IN.sub(lambda found: as_written(inputs[int(found[1])]), code)


def _factor(code: str, inputs: Sequence[str]) -> Factor:
    names = {found[0]: inputs[int(found[1])] for found in _STAND_IN.finditer(code)}
    if code in names:
        return names[code]
    label, tree = _with_names(code, inputs), ast.parse(code, mode="eval")
    for node in ast.walk(tree):
        is_unknown = isinstance(node, ast.Name) and node.id not in (*names, *FUNCTIONS)
        if is_unknown or not isinstance(node, _SYNTAX):
            advice = suggestion(node.id, FUNCTIONS) if isinstance(node, ast.Name) else ""
            raise InputError(
                f"{option('formula')} cannot compute {label}.{advice} It knows arithmetic, "
                f"comparisons, C and {', '.join(FUNCTIONS)}. Put a column's name in backticks if "
                "it has brackets."
            )
    for call in [node for node in ast.walk(tree) if isinstance(node, ast.Call)]:
        # By default a B-spline refuses values beyond the table's, which slopes and new rows need.
        if ast.unparse(call.func) == "bs" and "extrapolation" not in code:
            call.keywords.append(ast.keyword("extrapolation", ast.Constant("extend")))
    is_smooth = not any(isinstance(node, ast.Compare) for node in ast.walk(tree))
    return Transform(label, ast.unparse(tree), names, is_smooth)
