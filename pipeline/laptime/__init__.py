"""A warehouse for the time that tests and GPU kernels take.

The public Python surface is `connect`, `LaptimeError` and the module `laptime.extending`. Every
other submodule is internal.
"""

from laptime.core.errors import LaptimeError
from laptime.warehouse.published import connect

__all__ = ["LaptimeError", "connect"]
