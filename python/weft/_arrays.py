"""The field of a `Struct` that has several values of one type."""

import copy
import operator
from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING, Any, Protocol, TypeVar

from . import _core
from ._annotations import Variadic

if TYPE_CHECKING:
    T = TypeVar("T")
    Length = TypeVar("Length", covariant=True)

    class Array(Protocol[T, Length]):
        def __len__(self) -> int: ...
        def __iter__(self) -> Iterator[T]: ...
        def __getitem__(self, index: int, /) -> T: ...
        def __setitem__(self, index: int, value: T, /) -> None: ...

else:

    class Array(Variadic):
        """A field with a fixed number of values: `slots: Array[int, 4]`, or `Array[int, Literal[4]]` for a checker.

        It takes any sequence of that length, and reads as a sequence that writes through to its `Struct`.
        """

        __module__ = "weft"


class ArrayView(Sequence[Any]):
    """The value of an `Array` field."""

    __slots__ = ("_length", "_name", "_record")

    def __init__(self, record: _core.Record, name: str, length: int) -> None:
        self._record, self._name, self._length = record, name, length

    def _position(self, index: int) -> int:
        if not -self._length <= operator.index(index) < self._length:
            raise IndexError(f"{type(self._record).__name__}.{self._name} has {self._length} values, and no [{index}].")
        return index % self._length

    def __len__(self) -> int:
        return self._length

    def __getitem__(self, index: Any) -> Any:
        if isinstance(index, slice):
            return [self[position] for position in range(self._length)[index]]
        return _core.get_element(self._record, self._name, self._position(index))

    def __setitem__(self, index: Any, value: Any) -> None:
        if isinstance(index, slice):
            values = list(self)
            values[index] = value
            setattr(self._record, self._name, values)
        else:
            _core.set_element(self._record, self._name, self._position(index), value)

    def __eq__(self, other: object) -> bool:
        return list(self) == list(other) if isinstance(other, ArrayView | list | tuple) else NotImplemented

    def __repr__(self) -> str:
        return repr(list(self))

    def __deepcopy__(self, memo: dict[int, Any]) -> "ArrayView":
        return ArrayView(copy.deepcopy(self._record, memo), self._name, self._length)

    def __reduce__(self) -> tuple[Any, ...]:
        return list, ([_core.copy_record(value) if isinstance(value, _core.Record) else value for value in self],)
