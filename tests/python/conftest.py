import json
import subprocess
import sys
import textwrap
from types import SimpleNamespace

import pytest


@pytest.fixture
def execute(tmp_path):
    """Saves a script, and runs it or pytest on it under `warpsim exec`."""

    def run(script, *python_words, environment=None):
        (tmp_path / "test_it.py").write_text(textwrap.dedent(script).lstrip("\n"))
        command = ["warpsim", "exec", "--report", "report.json", "--", sys.executable, *python_words, "test_it.py"]
        done = subprocess.run(command, cwd=tmp_path, env=environment, capture_output=True, text=True, check=False)
        print(done.stdout, done.stderr)
        report = json.loads((tmp_path / "report.json").read_text())
        return SimpleNamespace(status=done.returncode, out=done.stdout, err=done.stderr, **report)

    return run
