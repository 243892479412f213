"""Hands the native half what it needs of this one. It must be imported before a `Struct` is defined."""

import os

from . import _core
from ._annotations import read_target
from ._arrays import ArrayView
from ._errors import Error, warn_of_kept_array
from ._objects import copy_component, define_class

_core.set_package(Error, warn_of_kept_array, ArrayView, define_class, read_target, copy_component)
if hasattr(os, "register_at_fork"):  # Windows cannot fork.
    os.register_at_fork(after_in_child=_core.note_fork)
