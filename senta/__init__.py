"""senta finds the multiword expressions in a corpus.

>>> import senta
>>> senta.extract([["dry", "dock"]] * 3)[0].phrase
'dry dock'
"""

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from senta.api import *  # noqa: F403

__version__ = "0.3.0"

if not TYPE_CHECKING:

    def __getattr__(name: str) -> object:
        """The library loads on first use, so that `senta --help` does not wait for numpy."""
        from importlib import import_module

        api = import_module("senta.api")
        if name not in ("__all__", *api.__all__):
            raise AttributeError(f"module 'senta' has no attribute {name!r}")
        globals()[name] = getattr(api, name)
        return globals()[name]

    def __dir__() -> list[str]:
        return [*__getattr__("__all__"), "__version__"]
