"""The fields of many `Struct` values as NumPy arrays: views of a world's memory, and batches to spawn."""

import dataclasses
import enum
import functools
from collections.abc import Iterator
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from . import _core
from ._arguments import explained
from ._fields import Field, layout_of, layouts
from ._objects import NoComponent
from ._structs import Struct


class Columns:
    """One `Struct` class in one chunk of a query. Each field is an attribute that gives a NumPy view, with no copy.

    >>> for position, velocity in world.query(Position, weft.Read[Velocity]).chunks():
    ...     position.x += velocity.x

    An `Array` field has a second axis, and a nested `Struct` gives its own `Columns`. An enum gives its numbers, in
    an array that can be compared with members and assigned them.
    `numpy.asarray(columns)` views all fields at once: with a column for each if they are of one type, and
    otherwise as a structured array. The views are good until the world's next structural change.
    """

    __slots__ = ("_offset", "_size", "_stretch", "_strides")
    _struct: type

    def __init__(self, strides: tuple[int], offset: int, size: int, stretch: _core.Stretch) -> None:
        self._strides, self._offset, self._size, self._stretch = strides, offset, size, stretch

    def __len__(self) -> int:
        return self._size

    def __array__(self, dtype: Any = None, copy: bool | None = None) -> NDArray[Any]:
        view = np.ndarray(self._size, _row_type(self._struct), self._stretch.lend(), self._offset, self._strides)
        return view.astype(view.dtype if dtype is None else dtype, copy=bool(copy))

    def __repr__(self) -> str:
        return f"<Columns of {self._size} {self._struct.__name__}: {', '.join(layout_of(self._struct).fields)}>"

    if TYPE_CHECKING:

        def __getattr__(self, name: str) -> Any: ...
        def __setattr__(self, name: str, value: Any) -> None: ...


@functools.cache
def columns_class(cls: type) -> type[Columns]:
    layout = layout_of(cls)
    properties = {name: _property_for(field, layout.offsets[name]) for name, field in layout.fields.items()}
    return type(f"{cls.__name__}Columns", (Columns,), {"__slots__": (), "_struct": cls, **properties})


def _property_for(field: Field, offset: int) -> property:
    dtype, is_plain = field.dtype, field.members is None
    array = np.ndarray if is_plain or issubclass(field.cls, int) else _enum_column_class(field)

    def view(self: Columns) -> NDArray[Any]:
        return array(self._size, dtype, self._stretch.lend(), self._offset + offset, self._strides)

    def nested(self: Columns) -> Columns:
        return columns_class(field.cls)(self._strides, self._offset + offset, self._size, self._stretch)

    def write(self: Columns, values: Any) -> None:
        fits = type(values) is np.ndarray and values.dtype is dtype and values.shape == (self._size,) and is_plain
        view(self)[...] = values if fits else _converted(values, field, self._size)

    return property(nested if field.scalar == "struct" and not field.length else view, write)


def _enum_column_class(field: Field) -> type[NDArray[Any]]:
    """An array of the field's numbers that takes a member wherever it takes a number. NumPy would find them unequal."""

    def plain(value: Any) -> Any:
        if isinstance(value, enum.Enum):
            return field.element.type(field.numbers[value])
        if isinstance(value, EnumColumn):
            return value.view(np.ndarray)
        if isinstance(value, np.ndarray) and value.dtype == object:
            return _as_numbers(value, field)
        if isinstance(value, dict):
            return {key: plain(each) for key, each in value.items()}
        return type(value)(map(plain, value)) if type(value) in (list, tuple) else value

    class EnumColumn(np.ndarray[Any, Any]):
        __slots__ = ()

        def __array_ufunc__(self, ufunc: Any, method: str, *inputs: Any, **keywords: Any) -> Any:
            inputs = tuple(field.numbers[each] if isinstance(each, str) else each for each in inputs)  # Text raises.
            return getattr(ufunc, method)(*plain(inputs), **plain(keywords))

        def __array_function__(self, function: Any, types: Any, arguments: Any, keywords: Any) -> Any:
            result = super().__array_function__(function, (np.ndarray,), plain(arguments), plain(keywords))
            holds_members = type(result) is np.ndarray and result.dtype == field.element
            return result.view(EnumColumn) if holds_members else result

        def __reduce_ex__(self, protocol: Any) -> Any:
            return self.view(np.ndarray).__reduce_ex__(protocol)

        def __setitem__(self, index: Any, values: Any) -> None:
            super().__setitem__(index, plain(values))

    return EnumColumn


def leaves(cls: type) -> Iterator[Field]:
    """The fields that are no `Struct`, at any depth."""
    for field in layout_of(cls).fields.values():
        yield from leaves(field.cls) if field.scalar == "struct" else [field]


@functools.cache
def _row_type(cls: type) -> np.dtype[Any]:
    whole, elements = layout_of(cls).dtype, {field.element for field in leaves(cls)}
    if len(elements) != 1:
        return whole
    element = elements.pop()
    return np.dtype((element, (whole.itemsize // element.itemsize,)))


@dataclasses.dataclass(frozen=True, eq=False)
class Batch(NoComponent):
    """What `columns` returns: the fields of many values of one `Struct`, for `World.spawn_many`."""

    _refusal = "columns() is for spawn_many(). For one entity, give a value."

    _cls: type
    _values: dict[str, Any]


@explained
def columns(cls: type[Struct], /, **fields: Any) -> Batch:
    """Gives `World.spawn_many` a `Struct` by its fields. Each is an array with a value per entity, or one value.

    >>> handles = world.spawn_many(1000, weft.columns(Position, x=np.arange(1000), y=5))

    A field that is left out gets its default. A nested `Struct` takes `columns` in turn.
    """
    if cls not in layouts:
        raise TypeError(f"columns() takes a Struct class, but got {cls!r}. Give other components as a list.")
    known = layout_of(cls).fields
    for name in fields.keys() - known.keys():
        raise TypeError(f"{cls.__name__} has no field {name!r}.")
    for name in known.keys() - fields.keys():
        if known[name].required:
            raise TypeError(f"{cls.__name__}.{name} has no default, so give it values.")
    return Batch(cls, fields)


def records_of(given: Batch | Struct, count: int) -> NDArray[Any]:
    """A structured array with that many values."""
    cls, data = (
        (given._cls, _core.default_bytes(given._cls))
        if isinstance(given, Batch)
        else (type(given), _core.record_bytes(given))
    )
    layout = layout_of(cls)
    records = np.ndarray(count, layout.dtype, bytearray(data) * count)
    for name, values in given._values.items() if isinstance(given, Batch) else ():
        records[name] = _converted(values, layout.fields[name], count)
    return records


def _converted(values: Any, field: Field, count: int) -> NDArray[Any]:
    """The values as an array for the field. It raises where NumPy would round or wrap them."""
    if field.scalar == "struct":
        array = _as_records(values, field, count)
    elif field.scalar == "enum":
        array = _as_numbers(values, field)
    elif field.scalar == "entity" and not isinstance(values, np.ndarray):
        handles = np.array(values, dtype=object)
        array = _as_scalars(np.where(np.equal(handles, np.array(None)), 0, handles), field)
    else:
        array = _as_scalars(values, field)
    shape = (count, field.length) if field.length else (count,)
    try:
        return np.broadcast_to(array, shape)
    except ValueError:
        raise ValueError(f"{field.label} takes values of shape {shape}, but got {array.shape}.") from None


def _as_records(values: Any, field: Field, count: int) -> NDArray[Any]:
    if isinstance(values, Columns) and values._struct is field.cls:
        return np.ndarray(values._size, field.element, values._stretch.lend(), values._offset, values._strides)
    if isinstance(values, np.ndarray) and values.dtype == field.element:
        return values
    if (values._cls if isinstance(values, Batch) else type(values)) is not field.cls:
        name = field.cls.__name__
        raise TypeError(f"{field.label} takes a {name} or columns({name}, ...), but got {type(values).__name__}.")
    records = records_of(values, count)
    return records[:, np.newaxis] if field.length else records


def _as_numbers(values: Any, field: Field) -> NDArray[Any]:
    array = np.array(values, dtype=object) if isinstance(values, enum.Enum | list | tuple) else np.asarray(values)
    if array.dtype == object:
        return np.array([field.numbers[member] for member in array.flat], field.element).reshape(array.shape)
    array = _as_scalars(array, field)
    for number in np.unique(array).tolist():
        field.members[number]
    return array


def _as_scalars(values: Any, field: Field) -> NDArray[Any]:
    array, wanted = np.asarray(values), field.element
    if array.dtype == wanted or array.size == 0:
        return array.astype(wanted, copy=False)
    if wanted.kind != "f" and not isinstance(values, np.ndarray) and array.dtype.kind == "f":
        # NumPy makes floats of a list whose integers fit no one type.
        array = np.array(values, dtype=object)
    whole = array.dtype.kind in "biu" or (array.dtype == object and all(hasattr(n, "__index__") for n in array.flat))
    if not whole and (wanted.kind, array.dtype.kind) != ("f", "f"):
        what = "numbers" if wanted.kind == "f" else "whole numbers"
        raise TypeError(f"{field.label} takes {what}, but got values of type {np.asarray(values).dtype}.")
    if wanted.kind == "f":
        with np.errstate(over="ignore"):
            converted = array.astype(wanted)
        fits = whole or np.array_equal(np.isinf(converted), np.isinf(array))
    else:
        low, high = (0, 1) if wanted.kind == "b" else (np.iinfo(wanted).min, np.iinfo(wanted).max)
        fits = low <= int(array.min()) and int(array.max()) <= high
    if not fits:
        raise OverflowError(f"Values from {array.min()} to {array.max()} do not fit {field.label}, a {wanted}.")
    return converted if wanted.kind == "f" else array.astype(wanted)
