"""The compiled extensions. Everything else is in pyproject.toml."""

import os
from pathlib import Path

from Cython.Build import cythonize
from setuptools import Extension, setup

# SENTA_CHECKED=1 turns on Cython's bounds checks; .ci/run adds AddressSanitizer for raw pointers.
checked = os.environ.get("SENTA_CHECKED") == "1"
# Some Pythons build with -O2, which does not unroll the kernels' loops over words.
flags = [] if os.name == "nt" or "CFLAGS" in os.environ else ["-O3", "-g0"]

setup(
    ext_modules=cythonize(
        [
            Extension(f"senta._core.{source.stem}", [source.as_posix()], extra_compile_args=flags)
            for source in sorted(Path("senta/_core").glob("*.pyx"))
        ],
        build_dir="build/checked" if checked else "build/fast",
        compiler_directives={
            "language_level": 3,
            "boundscheck": checked,
            "initializedcheck": checked,
            "wraparound": False,
            "cdivision": True,
        },
    ),
    options={"build_ext": {"parallel": os.cpu_count()}},
)
