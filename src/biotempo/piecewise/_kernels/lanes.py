"""`Lanes`: one number for each kind of motion, with the arithmetic of a single number.

Every kind needs the same Kalman filter, so the kernels run them side by side in the processor's
vector registers. Left to itself the compiler vectorises only some such loops. This type, which
exists only in compiled code, makes that certain, and lets a kernel read like its equations.

A table of lanes is a single-precision array whose last axis has `KINDS` entries.
"""

import operator
from collections.abc import Callable
from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic, lower_builtin, models, register_model, type_callable

from biotempo.piecewise.records import KINDS

Lanes = Any

_VECTOR = ir.VectorType(ir.FloatType(), KINDS)
_INDEX = ir.IntType(32)
# Sums are not reordered, or code that was just compiled would round apart from cached code.
_FAST = ("contract",)


class _LanesType(types.Type):  # type: ignore[misc]
    pass


_LANES = _LanesType("Lanes")


@register_model(_LanesType)
class _LanesModel(models.PrimitiveModel):  # type: ignore[misc]
    def __init__(self, manager: Any, kind: Any) -> None:
        super().__init__(manager, kind, _VECTOR)


def _shuffled(builder: Any, vector: Any, order: list[int]) -> Any:
    return builder.shuffle_vector(vector, vector, ir.Constant(ir.VectorType(_INDEX, KINDS), order))


def _as_vector(context: Any, builder: Any, value: Any, kind: Any) -> Any:
    if kind == _LANES:
        return value
    single = context.cast(builder, value, kind, types.float32)
    first = builder.insert_element(ir.Constant(_VECTOR, None), single, _INDEX(0))
    return _shuffled(builder, first, [0] * KINDS)


def _lane_by_lane(function: Callable[..., Any], emit: Callable[..., Any]) -> None:
    """Let a function of two numbers take lanes for either or both."""

    @type_callable(function)  # type: ignore[untyped-decorator]
    def result_type(_: Any) -> Any:
        return lambda a, b: _LANES if _LANES in (a, b) else None

    def lower(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        pairs = zip(values, signature.args, strict=True)
        return emit(builder, *(_as_vector(context, builder, *pair) for pair in pairs))

    for pair in ((_LANES, _LANES), (_LANES, types.Number), (types.Number, _LANES)):
        lower_builtin(function, *pair)(lower)


for _function in (operator.add, operator.iadd):
    _lane_by_lane(_function, lambda code, a, b: code.fadd(a, b, flags=_FAST))
for _function in (operator.sub, operator.isub):
    _lane_by_lane(_function, lambda code, a, b: code.fsub(a, b, flags=_FAST))
for _function in (operator.mul, operator.imul):
    _lane_by_lane(_function, lambda code, a, b: code.fmul(a, b, flags=_FAST))
_lane_by_lane(operator.truediv, lambda code, a, b: code.fdiv(a, b, flags=_FAST))
_lane_by_lane(max, lambda code, a, b: code.select(code.fcmp_ordered(">", a, b), a, b))
_lane_by_lane(min, lambda code, a, b: code.select(code.fcmp_ordered("<", a, b), a, b))
# A comparison gives 1 where it holds, and 0 elsewhere.
_lane_by_lane(operator.gt, lambda code, a, b: code.uitofp(code.fcmp_ordered(">", a, b), _VECTOR))


def _address(context: Any, builder: Any, signature: Any, values: Any) -> Any:
    table_type, index_type = signature.args[:2]
    table = context.make_array(table_type)(context, builder, values[0])
    indices = [
        context.cast(builder, index, kind, types.intp)
        for index, kind in zip(cgutils.unpack_tuple(builder, values[1]), index_type, strict=True)
    ]
    first = context.get_constant(types.intp, 0)
    pointer = cgutils.get_item_pointer(context, builder, table_type, table, [*indices, first])
    return builder.bitcast(pointer, _VECTOR.as_pointer())


def _is_row(table: Any, index: Any) -> bool:
    return bool(table.dtype == types.float32 and table.ndim == len(index) + 1)


@intrinsic  # type: ignore[untyped-decorator]
def read(_: Any, table: Any, index: Any) -> Any:
    """`table[index]`, where the index is a tuple that leaves only the last axis."""

    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        return builder.load(_address(context, builder, signature, values), align=4)

    return (_LANES(table, index), emit) if _is_row(table, index) else None


@intrinsic  # type: ignore[untyped-decorator]
def write(_: Any, table: Any, index: Any, lanes: Any) -> Any:
    """`table[index] = lanes`."""

    def emit(context: Any, builder: Any, signature: Any, values: Any) -> None:
        builder.store(values[2], _address(context, builder, signature, values), align=4)

    return (types.none(table, index, _LANES), emit) if _is_row(table, index) else None


@intrinsic  # type: ignore[untyped-decorator]
def filled(_: Any, number: Any) -> Any:
    """The same number in every lane."""

    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        return _as_vector(context, builder, values[0], signature.args[0])

    return _LANES(number), emit


@intrinsic  # type: ignore[untyped-decorator]
def root(_: Any, lanes: Any) -> Any:
    """The square root of each lane."""

    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        shape = ir.FunctionType(_VECTOR, [_VECTOR])
        name = f"llvm.sqrt.v{KINDS}f32"
        return builder.call(cgutils.get_or_insert_function(builder.module, shape, name), values)

    return _LANES(_LANES), emit


@intrinsic  # type: ignore[untyped-decorator]
def total(_: Any, lanes: Any) -> Any:
    """The sum over the lanes."""

    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        sums, half = values[0], KINDS // 2
        while half:
            sums = builder.fadd(sums, _shuffled(builder, sums, [k ^ half for k in range(KINDS)]))
            half //= 2
        return builder.extract_element(sums, _INDEX(0))

    return types.float32(_LANES), emit
