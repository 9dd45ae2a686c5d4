"""Eight single-precision numbers that compiled code treats as one vector.

Left to itself, a compiler vectorises a sum only if it may reorder it, and the order then depends on
the processor. Here the width and the order are fixed: a processor with narrower registers takes
more instructions, and gets the same bits. Vectors take `+`, `-` and `*`.

Each function's body says what it does, and the code below it does so in LLVM's terms. Arrays are
contiguous, and no index is checked.
"""

import operator
from collections.abc import Callable
from typing import Any

import numpy as np
from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import lower_builtin, models, register_model, type_callable

from ordlab.core.arrays import Floats

LANES = 8

_LLVM_VECTOR = ir.VectorType(ir.FloatType(), LANES)


class _VectorType(types.Type):
    def __init__(self) -> None:
        super().__init__("OrdlabVector")


@register_model(_VectorType)
class _VectorModel(models.PrimitiveModel):
    def __init__(self, manager: Any, kind: Any) -> None:
        super().__init__(manager, kind, _LLVM_VECTOR)  # type: ignore[no-untyped-call]


_VECTOR = _VectorType()


def _compiles(function: Any, result: Any, *kinds: Any) -> Callable[[Any], None]:
    """Let compiled code call `function` on arguments of these kinds, as the decorated code."""

    def result_for(*given: Any) -> Any:
        return result if all(map(isinstance, given, kinds)) else None

    typers: dict[int, Any] = {
        1: lambda a: result_for(a),
        2: lambda a, b: result_for(a, b),
        3: lambda a, b, c: result_for(a, b, c),
    }

    def register(generate: Any) -> None:
        type_callable(function)(lambda _: typers[len(kinds)])
        lower_builtin(function, *kinds)(generate)

    return register


def _address(context: Any, builder: Any, signature: Any, values: Any, of: Any) -> Any:
    """A pointer into the first argument, a matrix, at the second, a row and a column."""
    kind, index_kinds = signature.args[:2]
    indices = [
        context.cast(builder, index, index_kind, types.intp)
        for index, index_kind in zip(
            cgutils.unpack_tuple(builder, values[1]), index_kinds, strict=True
        )
    ]
    matrix = context.make_array(kind)(context, builder, values[0])
    assert (kind.dtype, kind.layout, kind.ndim) == (types.float32, "C", len(indices))
    pointer = cgutils.get_item_pointer(context, builder, kind, matrix, indices)
    return builder.bitcast(pointer, of.as_pointer())


def _pick(builder: Any, first: Any, second: Any, lanes: list[int]) -> Any:
    mask = ir.Constant(ir.VectorType(ir.IntType(32), len(lanes)), lanes)
    return builder.shuffle_vector(first, second, mask)


def _repeated(builder: Any, number: Any) -> Any:
    vector = builder.insert_element(_LLVM_VECTOR(ir.Undefined), number, ir.IntType(32)(0))
    return _pick(builder, vector, vector, [0] * LANES)


def repeat(number: np.float32) -> Floats:
    return np.full(LANES, number, np.float32)


@_compiles(repeat, _VECTOR, types.Float)
def _repeat(context: Any, builder: Any, signature: Any, values: Any) -> Any:
    return _repeated(builder, context.cast(builder, values[0], signature.args[0], types.float32))


def entry(matrix: Floats, at: tuple[int, int]) -> Floats:
    """One number of the matrix in every lane."""
    return repeat(matrix[at])


@_compiles(entry, _VECTOR, types.Array, types.BaseTuple)
def _entry(context: Any, builder: Any, signature: Any, values: Any) -> Any:
    pointer = _address(context, builder, signature, values, ir.FloatType())
    return _repeated(builder, builder.load(pointer))


def load(matrix: Floats, at: tuple[int, int]) -> Floats:
    return matrix[at[0], at[1] : at[1] + LANES].copy()


@_compiles(load, _VECTOR, types.Array, types.BaseTuple)
def _load(context: Any, builder: Any, signature: Any, values: Any) -> Any:
    return builder.load(_address(context, builder, signature, values, _LLVM_VECTOR), align=4)


def store(matrix: Floats, at: tuple[int, int], vector: Floats) -> None:
    matrix[at[0], at[1] : at[1] + LANES] = vector


@_compiles(store, types.none, types.Array, types.BaseTuple, _VectorType)
def _store(context: Any, builder: Any, signature: Any, values: Any) -> Any:
    builder.store(values[2], _address(context, builder, signature, values, _LLVM_VECTOR), align=4)
    return context.get_dummy_value()


def store_sums(matrix: Floats, at: tuple[int, int], vectors: tuple[Floats, ...]) -> None:
    """Store the sums of four vectors side by side. Neighbouring lanes are added first."""
    sums = np.array(vectors)
    while sums.shape[1] > 1:
        sums = sums[:, ::2] + sums[:, 1::2]
    matrix[at[0], at[1] : at[1] + 4] = sums[:, 0]


@_compiles(store_sums, types.none, types.Array, types.BaseTuple, types.BaseTuple)
def _store_sums(context: Any, builder: Any, signature: Any, values: Any) -> Any:
    def add_neighbours(first: Any, second: Any) -> Any:
        even = [0, 2, 8, 10, 4, 6, 12, 14]  # no lane leaves its half, which is quicker
        odd = [lane + 1 for lane in even]
        return builder.fadd(_pick(builder, first, second, even), _pick(builder, first, second, odd))

    a, b, c, d = cgutils.unpack_tuple(builder, values[2])
    halves = add_neighbours(add_neighbours(a, b), add_neighbours(c, d))
    sums = builder.fadd(*(_pick(builder, halves, halves, [*range(at, at + 4)]) for at in (0, 4)))
    builder.store(sums, _address(context, builder, signature, values, sums.type), align=4)
    return context.get_dummy_value()


def total(vector: Floats) -> np.float32:
    """The sum of the lanes. The upper half is added to the lower, until one number is left."""
    while len(vector) > 1:
        vector = vector[: len(vector) // 2] + vector[len(vector) // 2 :]
    return np.float32(vector[0])


@_compiles(total, types.float32, _VectorType)
def _total(context: Any, builder: Any, signature: Any, values: Any) -> Any:
    (vector,) = values
    for half in (4, 2, 1):
        halves = (_pick(builder, vector, vector, [*range(at, at + half)]) for at in (0, half))
        vector = builder.fadd(*halves)
    return builder.extract_element(vector, ir.IntType(32)(0))


def zero_below(vector: Floats, limit: Floats) -> Floats:
    """The vector with zero in each lane whose size is below the limit."""
    return np.where(np.abs(vector) < limit, np.float32(0), vector)


@_compiles(zero_below, _VECTOR, _VectorType, _VectorType)
def _zero_below(context: Any, builder: Any, signature: Any, values: Any) -> Any:
    vector, limit = values
    of_one_vector = ir.FunctionType(_LLVM_VECTOR, [_LLVM_VECTOR])
    size = cgutils.get_or_insert_function(builder.module, of_one_vector, f"llvm.fabs.v{LANES}f32")
    is_small = builder.fcmp_ordered("<", builder.call(size, [vector]), limit)
    return builder.select(is_small, _LLVM_VECTOR(None), vector)


def _arithmetic(instruction: str, *operators: Any) -> None:
    for each in operators:
        _compiles(each, _VECTOR, _VectorType, _VectorType)(
            lambda _, builder, __, values: getattr(builder, instruction)(*values)
        )


_arithmetic("fadd", operator.add, operator.iadd)
_arithmetic("fsub", operator.sub, operator.isub)
_arithmetic("fmul", operator.mul, operator.imul)
