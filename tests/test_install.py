"""An installed c2v, used from another folder. Run with: pytest -m install"""

import json
import subprocess
import sys

import psutil
import pytest
from conftest import ROOT
from playwright.sync_api import expect

from benchmarks import driver

pytestmark = pytest.mark.install
PAGES = {
    "": "span.answer",
    "score": ".barlayer",
    "explore": ".scatterlayer .point",
    "train": "text=What was read",
    "models": "text=Senseval-3, nearest context",
}


def run(*command, cwd=None):
    return subprocess.run(command, cwd=cwd, check=True, stdout=subprocess.PIPE, text=True).stdout


@pytest.fixture(scope="module")
def scripts(tmp_path_factory):
    folder = tmp_path_factory.mktemp("environment")
    run(sys.executable, "-m", "venv", folder)
    return folder / "bin"


@pytest.mark.parametrize("source", ["wheel", "git"])
def test_installed_app_has_its_pages_theme_settings_and_model(scripts, tmp_path, source):
    package = f"git+{ROOT.as_uri()}"
    if source == "wheel":
        run(sys.executable, "-m", "build", "--wheel", "--outdir", tmp_path, ROOT)
        (package,) = tmp_path.glob("*.whl")
    run(scripts / "pip", "uninstall", "--yes", "c2v")
    run(scripts / "pip", "install", "--constraint", ROOT / "requirements.txt", package)
    assert list(scripts.parent.glob("lib/*/site-packages/c2v/py.typed"))
    answers = json.loads(
        run(scripts / "c2v", "fill", "Thank [] very much.", "--json", cwd=tmp_path)
    )
    assert answers[0]["words"] == ["you"]

    command = [str(scripts / "c2v"), "app", "--port"]
    with driver.serve(tmp_path / "home", command) as server, driver.chromium() as browser:
        listening = [
            c for c in psutil.Process(server.pid).net_connections() if c.status == "LISTEN"
        ]
        assert listening and {c.laddr.ip for c in listening} <= {"127.0.0.1", "::1"}
        page = browser.new_page()
        for path, sign in reversed(PAGES.items()):
            page.goto(f"{server.url}/{path}")
            page.locator(sign).first.wait_for(timeout=180_000)
        expect(page.locator("span.answer")).to_have_css("background-color", "rgb(0, 114, 178)")
        assert "usage statistics" not in server.log.read_text()
