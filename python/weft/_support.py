"""Hands the native half what it needs of this one. It must be imported before a `Struct` is defined."""

from . import _core
from ._annotations import read_target
from ._arrays import ArrayView
from ._errors import Error, warn_of_kept_array
from ._objects import copy_component, define_class

_core.set_package(Error, warn_of_kept_array, ArrayView, define_class, read_target, copy_component)
