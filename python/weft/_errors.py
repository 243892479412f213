"""The exception and the warning that are Weft's own."""

import sys
import warnings
from types import FrameType


class Error(RuntimeError):
    """Misuse that no standard exception describes, such as a spawn in the middle of a loop.

    The message names the call, the cause and the remedy. The world stays valid.
    """

    __module__ = "weft"


class KeptArrayWarning(RuntimeWarning):
    """An array from `Query.chunks` was still in use at a structural change, and no longer shows the world."""

    __module__ = "weft"


def warn_of_kept_array(cls: type) -> None:
    level = 1
    frame: FrameType | None = sys._getframe()
    while frame is not None and frame.f_globals.get("__package__") == __package__:
        level, frame = level + 1, frame.f_back
    warnings.warn(
        f"An array of {cls.__name__} from chunks() outlived its loop. The world has moved to a copy, so the array "
        "keeps its old values and writing to it changes no entity. Keep array.copy() instead, or delete it.",
        KeptArrayWarning,
        stacklevel=level,
    )
