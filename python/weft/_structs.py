"""`Struct` and `Link`. Defining a subclass reads its annotations and makes its native type, once and for all."""

import dataclasses
import inspect
import sys
from typing import TYPE_CHECKING, Any, ClassVar

import numpy as np

from . import _core, _support  # noqa: F401
from ._annotations import enclosing_names, evaluate
from ._errors import Error
from ._fields import Field, Layout, field_for, layout_of, layouts
from ._objects import is_for_weft

if TYPE_CHECKING:
    from typing_extensions import dataclass_transform
else:

    def dataclass_transform() -> Any:
        return lambda cls: cls


_TRAITS = ("sparse", "tracked", "immutable", "transient", "switchable", "indexed")
_LINK_TRAITS = ("despawn_sources", "acyclic", "many", "symmetric", "immutable")


def _fields_of(cls: type) -> dict[str, Field]:
    fields = {name: field for base in cls.__mro__[::-1] if base in layouts for name, field in _inherited(cls, base)}
    module = vars(sys.modules[cls.__module__]) if cls.__module__ in sys.modules else {}
    annotations = inspect.get_annotations(cls)
    local = enclosing_names(cls.__qualname__, module) if str in map(type, annotations.values()) else {}
    for name, written in annotations.items():
        try:
            annotation = evaluate(written, module, local) if "ClassVar" not in str(written) else ClassVar
            if annotation is not ClassVar:
                fields[name] = field_for(cls.__name__, name, annotation, _default_of(cls, name))
        except (NameError, TypeError) as error:
            raise TypeError(f"{cls.__name__}.{name}: {error}") from None
    for name, value in vars(cls).items():
        if (
            isinstance(value, int | float)
            and name.islower()
            and not name.startswith("_")
            and name not in fields | annotations
        ):
            raise TypeError(f"{cls.__name__}.{name} needs an annotation: a type to be a field, or else ClassVar.")
    return fields


def _default_of(cls: type, name: str) -> object:
    default = getattr(cls, name, dataclasses.MISSING)
    if not isinstance(default, dataclasses.Field):
        return default
    # Every value gets a copy of its default, so one call of a factory will do.
    return default.default if default.default_factory is dataclasses.MISSING else default.default_factory()


def _init_and_post_init(self: Any, *values: object, **fields: object) -> None:
    _core.Record.__init__(self, *values, **fields)
    self.__post_init__()


def _inherited(cls: type, base: type) -> list[tuple[str, Field]]:
    """The base's fields, with the defaults that the subclass gives them."""
    return [
        (name, dataclasses.replace(field, label=f"{cls.__name__}.{name}", default=_default_of(cls, name)))
        for name, field in layout_of(base).fields.items()
    ]


def _define(cls: type, chosen: dict[str, bool]) -> None:
    is_link = issubclass(cls, Link)
    known = _LINK_TRAITS if is_link else _TRAITS
    for name in chosen.keys() - known:
        raise TypeError(f"{cls.__name__} has no trait {name!r}. It may have: {', '.join(known)}.")
    traits = next((layouts[base].traits for base in cls.__mro__ if base in layouts), {}) | chosen
    fields = _fields_of(cls)
    try:
        size, *offsets = _core.define_struct(cls, list(fields.values()), traits, is_link, cls.__module__ == _STOCK)
    except Error as error:
        raise TypeError(f"{cls.__name__}: {str(error).split(': ', 1)[-1]}") from None
    formats = [field.dtype for field in fields.values()]
    dtype = np.dtype({"names": list(fields), "formats": formats, "offsets": offsets, "itemsize": size})
    layouts[cls] = Layout(fields, dict(zip(fields, offsets, strict=True)), dtype, traits)
    cls.__match_args__ = tuple(fields)  # type: ignore[attr-defined, misc]


_STOCK = f"{__package__}._stock"


class StructType(type):
    """Leaves the instances of a `Struct` without a dictionary, since a world stores only their fields."""

    def __new__(mcs, name: str, bases: tuple[type, ...], namespace: dict[str, Any], **traits: bool) -> "StructType":
        init = {"__init__": _init_and_post_init} if "__post_init__" in namespace else {}
        cls = super().__new__(mcs, name, bases, {"__slots__": (), **init, **namespace})
        if cls.__dictoffset__ or cls.__weakrefoffset__ or cls.__basicsize__ != _core.Record.__basicsize__:
            raise TypeError(f"A Struct has only its fields, so {name} and its bases need `__slots__ = ()`.")
        if cls.__module__ != __name__:
            _define(cls, traits)
        return cls

    @property
    def __signature__(cls) -> inspect.Signature | None:
        if cls not in layouts or cls.__init__ not in (_core.Record.__init__, _init_and_post_init):  # type: ignore[misc]
            return None
        kind, empty = inspect.Parameter.POSITIONAL_OR_KEYWORD, inspect.Parameter.empty
        parameters = [
            inspect.Parameter(name, kind, default=empty if field.required else field.default, annotation=field.cls)
            for name, field in layout_of(cls).fields.items()
        ]
        return inspect.Signature(parameters, __validate_parameters__=False)


@dataclass_transform()
class Struct(_core.Record, metaclass=StructType):
    """A component, resource or event whose fields are stored natively, side by side with those of other entities.

    That is what lets NumPy and kernels see them, and lets them be hashed and saved. Declare one as a dataclass:

    >>> class Health(weft.Struct, tracked=True):
    ...     points: int
    ...     armour: weft.f32 = 0
    >>> Health(100)
    Health(points=100, armour=0.0)

    A field is a `bool`, an `int` or `float` of 64 bits, a narrower number such as `weft.u8`, an enum, an `Entity`,
    another `Struct`, or an `Array` of one of those. With no fields it is a tag. The traits are `sparse`, `tracked`,
    `immutable`, `transient`, `switchable` and `indexed`.

    A world keeps a copy of what it is given, and hands out proxies that read and write that copy.
    `copy.copy(proxy)` is a value that stands alone.
    """

    def _values(self) -> tuple[Any, ...]:
        return tuple(getattr(self, name) for name in layout_of(type(self)).fields)

    def __eq__(self, other: object) -> bool:
        return self._values() == other._values() if type(other) is type(self) else NotImplemented

    def __repr__(self) -> str:
        name = type(self).__name__
        try:
            values = zip(layout_of(type(self)).fields, self._values(), strict=True)
            return f"{name}({', '.join(f'{field}={value!r}' for field, value in values)})"
        except ReferenceError:
            return f"<{name} that has expired>"

    def __dir__(self) -> list[str]:
        return sorted({*super().__dir__(), *layout_of(type(self)).fields})

    def __copy__(self) -> Any:
        return _core.copy_record(self)

    def __deepcopy__(self, memo: dict[int, Any]) -> Any:
        # In a snapshot, a copy of a proxy would later take writes that no entity sees.
        return self if is_for_weft(memo) and _core.is_proxy(self) else _core.copy_record(self)

    def __reduce__(self) -> tuple[Any, ...]:
        return _rebuild, (type(self), *_core.copy_record(self)._values())


class Link(Struct):
    """A kind of link from one entity to another. With fields, each link holds a value of it.

    >>> class Ally(weft.Link, many=True, symmetric=True):
    ...     pass
    >>> class Owes(weft.Link, many=True):
    ...     amount: int

    The traits are `many`, `symmetric`, `acyclic`, `despawn_sources` and `immutable`.
    """


def _rebuild(cls: type[Struct], *values: object) -> Struct:
    made = _core.Record.__new__(cls)
    _core.Record.__init__(made, *values)
    return made
