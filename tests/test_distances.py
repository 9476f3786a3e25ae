"""The owner's benchmark script, on a corpus whose answers are known."""

import subprocess
import sys
from pathlib import Path

import pytest
from support import conllu, optional

SCRIPT = Path(__file__).resolve().parents[1] / "bench" / "distances.py"


@pytest.mark.skipif(sys.platform == "win32", reason="the script measures memory as Unix does")
def test_it_compares_windows_and_distances_and_draws_a_plot(file, tmp_path):
    optional("matplotlib")
    corpus = file("a.conllu", conllu("give::VERB it::PRON up::ADP /" * 2))
    command = [sys.executable, SCRIPT, corpus, "--gold", file("gold.tsv", "give up\t2\n")]
    printed = subprocess.run(command, cwd=tmp_path, capture_output=True, check=True).stdout.decode()
    assert "| 10 | none | 1 | 100% | 100% |" in printed
    assert "| distance 0 | 0 | 0.000 | 0.000 |" in printed
    assert "| distance 1 | 1 | 1.000 | 1.000 |" in printed
    assert "| distance 0 | give up | 2 | outside the window |" in printed
    assert (tmp_path / "distances.png").read_bytes().startswith(b"\x89PNG")
