"""`make setup` on other people's machines, with scripts in place of Python, pip and the system."""

import os
import shutil
import subprocess

import pytest
from toys import ROOT

pytestmark = pytest.mark.skipif(not shutil.which("make"), reason="make is not installed")


def installs(folder, system="Linux", gpu=False, reachable=True):
    """The arguments of each call of pip."""
    scripts = {
        "python": 'mkdir -p .venv/bin; [ "$2" != venv ] || cp pip python .venv/bin',
        "pip": f'echo "$*" >>calls; case "$*" in *--index-url*) exit {int(not reachable)};; esac',
        "uname": f"echo {system}",
        "nvidia-smi": f"exit {int(not gpu)}",
    }
    for name, script in scripts.items():
        (folder / name).write_text(f"#!/bin/sh\n{script}\n")
        (folder / name).chmod(0o755)
    for name in ("Makefile", "requirements.txt"):
        shutil.copy(ROOT / name, folder)
    env = {"PATH": f"{folder}:{os.environ['PATH']}"}
    subprocess.run(["make", "setup", "PYTHON=./python"], cwd=folder, env=env, check=True)
    return (folder / "calls").read_text().splitlines()


@pytest.mark.parametrize("reachable", [True, False])
def test_linux_without_a_gpu_tries_the_cpu_build_once_and_goes_on(tmp_path, reachable):
    first, second, *_ = installs(tmp_path, reachable=reachable)
    assert "/whl/cpu torch==" in first and "--retries 0" in first
    assert second == "install -r requirements.txt" and (tmp_path / ".venv/ready").exists()


@pytest.mark.parametrize("machine", [{"gpu": True}, {"system": "Darwin"}])
def test_other_machines_take_the_usual_build(tmp_path, machine):
    assert installs(tmp_path, **machine)[0] == "install -r requirements.txt"
