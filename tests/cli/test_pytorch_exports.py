"""The files for PyTorch's own tools."""

import json
import subprocess

from laptime.exports import pytorch

SUITE = """
from torch.testing._internal.common_utils import TestCase, run_tests

class TestOps(TestCase):
    def test_disabled(self): assert 0
    def test_slow(self): assert 0
    def test_elsewhere(self): pass

run_tests()
"""


def test_its_runner_reads_the_lists(torch_python, tmp_path):
    disabled = {
        "test/test_ops.py::TestOps::test_disabled": (
            "1",
            "https://example.org/1",
            ["Linux", "mac"],
        ),
        "test_elsewhere (__main__.TestOps)": ("2", "", ["solaris"]),
        "test/test_ops.py::test_function": ("3", "", []),
    }
    slow = [
        {
            "test_key": "test/test_ops.py::TestOps::test_slow",
            "duration_s": 99,
            "has_quicker_namesake": False,
        }
    ]
    files = {"DISABLED": pytorch.disabled_tests(disabled), "SLOW": pytorch.slow_tests(slow)}
    for name, content in files.items():
        (tmp_path / name).write_text(json.dumps(content))
    (tmp_path / "test_ops.py").write_text(SUITE)
    variables = {f"{name}_TESTS_FILE": name for name in files}
    command = [torch_python, "test_ops.py"]
    done = subprocess.run(command, cwd=tmp_path, env=variables, capture_output=True, text=True)
    assert "OK (skipped=2)" in done.stderr


def test_its_sharder_gets_its_own_names_for_files():
    files = {"test/test_ops.py": 1, "test/nn/test_conv.py": 2, "dynamo/test_misc": 3}
    assert pytorch.test_times({"j": {"c": files}}) == {
        "j": {"c": {"test_ops": 1, "nn/test_conv": 2, "dynamo/test_misc": 3}}
    }
