"""Print the oldest allowed version of each library that senta and its light extras need."""

import tomllib
from pathlib import Path

project = tomllib.loads((Path(__file__).parents[1] / "pyproject.toml").read_text())["project"]
extras = project["optional-dependencies"]
for requirement in [
    *project["dependencies"],
    *extras["lexicon"],
    *extras["pandas"],
    *extras["xlsx"],
    *extras["parquet"],
]:
    print(requirement.replace(">=", "=="))
