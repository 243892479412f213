"""The stock stages. `weft.Stage.before` and `weft.Stage.after` place others around them.

A star import leaves out `input` and `exit`, which would hide the builtins.
"""

from ._core import Stage, stock_stages

__all__ = ["enter", "fixed_update", "render", "render_ui", "shutdown", "startup", "update"]

startup: Stage = stock_stages["startup"]
"""Once per world, before its first frame or step."""
input: Stage = stock_stages["input"]
"""First in every frame."""
fixed_update: Stage = stock_stages["fixed_update"]
"""After `input`, once for each fixed step that is owed."""
update: Stage = stock_stages["update"]
"""In every frame, after the fixed steps."""
render: Stage = stock_stages["render"]
"""Presentation: after `update`."""
render_ui: Stage = stock_stages["render_ui"]
"""Presentation: after `render`."""
enter: Stage = stock_stages["enter"]
"""When a scene becomes the active one."""
exit: Stage = stock_stages["exit"]
"""When a scene stops being the active one."""
shutdown: Stage = stock_stages["shutdown"]
"""When a scene that has started is removed, or its app is shut down."""
