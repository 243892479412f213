"""Compiles a kernel, and the loop over one chunk that `kernel.cpp` calls.

The loop is built as LLVM code, since numba's own C callbacks print an exception and carry on. This one stops, and
hands the exception to the schedule.
"""

import contextlib
import inspect
import re
from collections.abc import Callable, Iterator
from typing import Any

import numba
from llvmlite import ir
from numba import extending, types
from numba.core import cgutils
from numba.core.compiler_lock import global_compiler_lock
from numba.core.errors import NumbaError

from . import _core
from ._compiled_structs import pointer_type
from ._fields import layout_of
from ._kernel import Argument
from ._stock import Time

# The rows, an address for each term and then each resource, the function that keeps an exception, and its argument.
_LOOP = types.void(types.int64, types.CPointer(types.voidptr), types.voidptr, types.voidptr)


def _type_of(argument: Argument) -> Any:
    if argument.cls is None:
        return types.none
    return types.uint64 if argument.cls is _core.Entity else pointer_type(argument.cls, argument.writable)


@contextlib.contextmanager
def _checking_every_index() -> Iterator[None]:
    """Reaches the functions that a kernel calls, where an index past an `Array` would be another entity's value."""
    with global_compiler_lock:
        before, numba.config.BOUNDSCHECK = numba.config.BOUNDSCHECK, 1
        try:
            yield
        finally:
            numba.config.BOUNDSCHECK = before


def compile_loop(function: Callable[..., None], title: str, arguments: list[Argument], outputs: int) -> Any:
    """Returns an object whose `address` is that of the loop."""
    left_alone = list(inspect.signature(function).parameters.values())[len(arguments) :]
    signature = (*map(_type_of, arguments), *(types.Omitted(parameter.default) for parameter in left_alone))
    try:
        dispatcher = numba.njit(boundscheck=True, forceinline=True, no_cpython_wrapper=True)(function)
        with _checking_every_index():
            dispatcher.compile(signature)
    except (NumbaError, numba.core.errors.UnsupportedBytecodeError, TypeError) as error:
        report = re.sub(r"\x1b\[[0-9;]*m", "", str(error))  # It is coloured for a terminal.
        raise TypeError(
            f"numba cannot compile the {title}. A kernel may use numbers, the fields of its parameters, math, NumPy "
            f"and functions under @numba.njit. Take @kernel away to run it as plain Python. numba says:\n{report}"
        ) from None
    body = dispatcher.overloads[signature]

    @extending.intrinsic
    def emit(typing_context: Any, rows: Any, data: Any, keep: Any, raised: Any) -> Any:
        def generate(context: Any, builder: Any, _: Any, values: Any) -> Any:
            _emit_loop(context, builder, body, arguments, outputs, *values)
            return context.get_dummy_value()

        return _LOOP, generate

    return numba.cfunc(_LOOP)(lambda rows, data, keep, raised: emit(rows, data, keep, raised))


def _emit_loop(context: Any, builder: Any, body: Any, arguments: list[Argument], outputs: int, *values: Any) -> None:
    rows, data, keep, raised = values
    context.add_linking_libs([body.library])
    starts = [_start_of(builder, data, argument, outputs) for argument in arguments]
    with cgutils.for_range(builder, rows) as loop:
        given = [_value_at(builder, *pair, loop.index) for pair in zip(starts, arguments, strict=True)]
        given += [context.get_dummy_value()] * (len(body.signature.args) - len(given))
        status, result = context.call_internal_no_propagate(builder, body.fndesc, body.signature, given)
        with builder.if_then(status.is_error, likely=False):
            python = context.get_python_api(builder)
            lock = python.gil_ensure()
            context.call_conv.raise_error(builder, python, status)
            builder.call(builder.bitcast(keep, ir.FunctionType(ir.VoidType(), [raised.type]).as_pointer()), [raised])
            python.gil_release(lock)
            loop.do_break()
        context.nrt.decref(builder, body.signature.return_type, result)


def _start_of(builder: Any, data: Any, argument: Argument, outputs: int) -> Any:
    if argument.cls is None:
        return cgutils.voidptr_t(None)
    start = builder.load(builder.gep(data, [ir.IntType(64)(argument.index + outputs * argument.is_resource)]))
    if argument.cls is not Time:
        return start
    # The loop cannot write to a copy on the stack, so the compiler need not read it anew for each row.
    words = ir.ArrayType(ir.IntType(64), layout_of(Time).dtype.itemsize // 8)
    copy = cgutils.alloca_once_value(builder, builder.load(builder.bitcast(start, words.as_pointer())))
    return builder.bitcast(copy, start.type)


def _value_at(builder: Any, start: Any, argument: Argument, row: Any) -> Any:
    address = builder.gep(start, [builder.mul(row, row.type(argument.stride))]) if argument.stride else start
    return builder.load(builder.bitcast(address, row.type.as_pointer())) if argument.cls is _core.Entity else address
