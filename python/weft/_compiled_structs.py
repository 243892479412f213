"""Teaches numba a `Struct`: a pointer whose attributes are loads and stores at known offsets."""

import ctypes
from collections.abc import Callable
from typing import Any

import numba
import numpy as np
from llvmlite import ir
from numba import extending, types
from numba.core import cgutils, imputils
from numba.core.errors import TypingError
from numba.core.typing.templates import AttributeTemplate
from numba.experimental import structref
from numba.np.arrayobj import populate_array

from . import _core
from ._fields import Field, layout_of
from ._kernel import RANDOM_IN_PARALLEL
from ._stock import Random
from ._structs import StructType


class StructPointer(types.Type):
    def __init__(self, cls: type, writable: bool) -> None:
        self.cls, self.writable = cls, writable
        super().__init__(cls.__name__ if writable else f"Read[{cls.__name__}]")

    @property
    def key(self) -> tuple[type, bool]:
        return self.cls, self.writable


class RandomPointer(StructPointer):
    """A `Random` that may be written to, and so has methods."""


extending.register_model(StructPointer)(extending.models.OpaqueModel)
extending.register_model(RandomPointer)(extending.models.OpaqueModel)


class RandomClass(types.Opaque):
    """`Random` itself, of which a kernel can call `stream`."""


@structref.register
class RandomStream(types.StructRef):
    """What `Random.stream` gives. numba counts references to it, so a function may return one."""


extending.register_model(RandomClass)(extending.models.OpaqueModel)
imputils.lower_constant(RandomClass)(lambda context, builder, kind, value: context.get_dummy_value())
extending.typeof_impl.register(StructType)(lambda cls, context: RandomClass("Random") if cls is Random else None)
_STREAM = RandomStream([("state", types.uint64)])


def pointer_type(cls: type, writable: bool) -> StructPointer:
    draws = issubclass(cls, Random) and layout_of(cls).offsets["state"] == 0
    return (RandomPointer if draws and writable else StructPointer)(cls, writable)


def _type_of(field: Field, writable: bool) -> Any:
    """What a kernel sees. A narrow integer is widened, so that a result that does not fit can be refused."""
    if field.scalar == "struct" and field.length:
        raise TypingError(f"A kernel cannot use {field.label}, an Array of Structs.")
    if field.scalar == "struct":
        return pointer_type(field.cls, writable)
    if field.length:
        return types.Array(numba.from_dtype(field.element), 1, "C", readonly=not writable)
    if field.scalar == "enum" and not field.members.by_value:
        raise TypingError(f"A kernel cannot use {field.label}, since the values of its enum are not whole numbers.")
    if field.scalar == "enum":
        return numba.typeof(next(iter(field.members.values())))
    return types.int64 if _is_narrow(field) else numba.from_dtype(field.element)


def _is_narrow(field: Field) -> bool:
    return field.element.kind in "iu" and field.element.itemsize < 8


@extending.infer_getattr
class _Fields(AttributeTemplate):
    key = StructPointer

    def generic_resolve(self, pointer: StructPointer, name: str) -> Any:
        fields = layout_of(pointer.cls).fields
        if name not in fields and issubclass(pointer.cls, Random) and not pointer.writable and name in vars(Random):
            raise TypingError(f"Drawing changes a Random, so {pointer} cannot. {RANDOM_IN_PARALLEL}, or drop Read.")
        if name not in fields:
            raise TypingError(f"{pointer} has no field {name!r}, and a kernel can call no methods of a Struct.")
        return _type_of(fields[name], pointer.writable)


def _locate(context: Any, builder: Any, pointer: StructPointer, value: Any, name: str) -> tuple[Field, Any, Any]:
    """The field, the type in which it is stored, and its address."""
    layout = layout_of(pointer.cls)
    field = layout.fields[name]
    address = builder.gep(value, [ir.IntType(64)(layout.offsets[name])], inbounds=True)
    if field.scalar == "struct":
        return field, None, address
    stored = numba.from_dtype(field.element)
    return field, stored, builder.bitcast(address, context.get_data_type(stored).as_pointer())


@extending.lower_getattr_generic(StructPointer)
def _load(context: Any, builder: Any, pointer: StructPointer, value: Any, name: str) -> Any:
    field, stored, address = _locate(context, builder, pointer, value, name)
    if stored is None:
        return address
    if field.length:
        array = context.make_array(_type_of(field, pointer.writable))(context, builder)
        length, size = (context.get_constant(types.intp, n) for n in (field.length, field.element.itemsize))
        populate_array(array, data=address, shape=[length], strides=[size], itemsize=size, meminfo=None)
        return array._getvalue()
    loaded = context.unpack_value(builder, stored, address)
    return context.cast(builder, loaded, stored, types.int64) if _is_narrow(field) else loaded


@extending.lower_setattr_generic(StructPointer)
def _store(context: Any, builder: Any, signature: Any, arguments: Any, name: str) -> None:
    pointer, value = signature.args[0], arguments[1]
    field, stored, address = _locate(context, builder, pointer, arguments[0], name)
    if not pointer.writable:
        raise TypingError(f"Cannot write to {field.label}, since the kernel takes it for reading only.")
    if stored is None or field.length:
        raise TypingError(f"A kernel cannot assign to {field.label} as a whole. Assign to its parts.")
    if _is_narrow(field):
        limits = np.iinfo(field.element)
        below = builder.icmp_signed("<", value, value.type(limits.min))
        above = builder.icmp_signed(">", value, value.type(limits.max))
        with builder.if_then(builder.or_(below, above), likely=False):
            message = f"A kernel's result does not fit {field.label}, which holds {limits.min} to {limits.max}."
            context.call_conv.return_user_exc(builder, OverflowError, (message,))
        value = context.cast(builder, value, types.int64, stored)
    context.pack_value(builder, stored, value, address)


@extending.intrinsic
def _address(typing_context: Any, pointer: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        if not isinstance(pointer, RandomStream):
            return arguments[0]
        stream = cgutils.create_struct_proxy(pointer)(context, builder, value=arguments[0])
        return context.nrt.meminfo_data(builder, stream.meminfo)

    return types.voidptr(pointer), generate


def _draw(name: str, result: Any, *arguments: Any) -> Callable[..., Any]:
    function: Callable[..., Any] = ctypes.CFUNCTYPE(result, ctypes.c_void_p, *arguments)(_core.draw_addresses[name])
    return function


_bits = _draw("draw_bits", ctypes.c_uint64)
_integer = _draw("draw_integer", ctypes.c_int64, ctypes.c_int64, ctypes.c_int64)
_real = _draw("draw_real", ctypes.c_double, ctypes.c_double, ctypes.c_double)
_uniform = _draw("draw_uniform", ctypes.c_double)
_chance = _draw("draw_chance", ctypes.c_int64, ctypes.c_double)
_stream_state = ctypes.CFUNCTYPE(*[ctypes.c_uint64] * 4)(_core.draw_addresses["stream_state"])


def _method_of_random(name: str) -> Callable[[Any], Any]:
    return lambda body: [extending.overload_method(kind, name)(body) for kind in (RandomPointer, RandomStream)]


# numba wants each pair of signatures to be the same, annotations included.
@extending.overload_method(RandomClass, "stream")
def _stream(cls: Any, seed: Any, tick: Any, key: Any = 0) -> Any:
    if isinstance(key, types.NoneType):

        def for_null(cls: Any, seed: Any, tick: Any, key: Any = 0) -> Any:
            return cls.stream(seed, tick)

        return for_null
    if not all(isinstance(each, types.Integer | types.Omitted | int) for each in (seed, tick, key)):
        raise TypingError("Random.stream() takes whole numbers, and an entity as its key.")

    def make(cls: Any, seed: Any, tick: Any, key: Any = 0) -> Any:
        if seed < 0 or tick < 0 or key < 0:
            raise ValueError("Random.stream() takes no negative number.")
        stream = structref.new(_STREAM)
        stream.state = _stream_state(seed, tick, key)
        return stream

    return make


@_method_of_random("next")
def _next(random: Any) -> Any:
    def draw(random: Any) -> Any:
        return _bits(_address(random))

    return draw


@_method_of_random("uniform")
def _next_uniform(random: Any) -> Any:
    def draw(random: Any) -> Any:
        return _uniform(_address(random))

    return draw


@_method_of_random("chance")
def _next_chance(random: Any, probability: Any) -> Any:
    def draw(random: Any, probability: Any) -> Any:
        return _chance(_address(random), probability) != 0

    return draw


@_method_of_random("below")
def _next_below(random: Any, count: Any) -> Any:
    def draw(random: Any, count: Any) -> Any:
        if count < 1:
            raise ValueError("Random.below() needs a count of at least 1.")
        return _integer(_address(random), 0, count - 1)

    return draw


@_method_of_random("between")
def _next_between(random: Any, low: Any, high: Any) -> Any:
    source = _integer if isinstance(low, types.Integer) and isinstance(high, types.Integer) else _real

    def draw(random: Any, low: Any, high: Any) -> Any:
        if low > high:
            raise ValueError("Random.between() needs the lower bound first.")
        return source(_address(random), low, high)

    return draw
