"""Tandem designs a machine and its programs together. Every cost is measured or exact.

Results are the dicts that the commands print with `--json`.
"""

from tandem import grid
from tandem._core import InputError, ToolError, show_progress
from tandem._core import version as __version__
from tandem.designs import Run, evaluate, infer, map, search

__all__ = [
    "InputError",
    "Run",
    "ToolError",
    "__version__",
    "evaluate",
    "grid",
    "infer",
    "map",
    "search",
    "show_progress",
]
