"""`python -m tandem` is the `tandem` command of the same installation."""

import os
import sys

from tandem._core import install_prefix

os.execv(install_prefix() / "bin" / "tandem", ["tandem", *sys.argv[1:]])
