"""An installed c2v, used from another folder. Run with: pytest -m install"""

import json
import subprocess
import sys
import sysconfig
import tomllib

import psutil
import pytest
from playwright.sync_api import expect
from toys import ROOT

from benchmarks import driver

pytestmark = pytest.mark.install
PAGES = {
    "": ".answer",
    "how": ".unit",
    "score": "li .label",
    "exercises?as=Try+it": "iframe",
    "explore?corpus=Everyday+sentences&projection=PCA": ".card",  # starts no background work
    "train": "text=What was read",
    "models": "text=Telling senses apart",
}


def run(*command, cwd=None):
    return subprocess.run(command, cwd=cwd, check=True, stdout=subprocess.PIPE, text=True).stdout


@pytest.fixture
def scripts(tmp_path_factory):
    """A new environment that borrows this one's libraries, but not its c2v."""
    folder = tmp_path_factory.mktemp("environment")
    run(sys.executable, "-m", "venv", "--without-pip", folder)
    (packages,) = folder.glob("lib/*/site-packages")
    (packages / "borrowed.pth").write_text(sysconfig.get_path("purelib"))
    return folder / "bin"


@pytest.mark.parametrize("source", ["wheel", "git"])
def test_installed_app_has_its_pages_theme_settings_and_model(scripts, browser, tmp_path, source):
    package = f"git+{ROOT.as_uri()}"
    if source == "wheel":
        run(sys.executable, "-m", "build", "--wheel", "--outdir", tmp_path, ROOT)
        (package,) = tmp_path.glob("*.whl")
    run(scripts / "python", "-m", "pip", "install", "--ignore-installed", "--no-deps", package)
    unmet = subprocess.run([scripts / "python", "-m", "pip", "check"], stdout=subprocess.PIPE)
    assert b"c2v " not in unmet.stdout
    assert list(scripts.parent.glob("lib/*/site-packages/c2v/py.typed"))
    answers = json.loads(
        run(scripts / "c2v", "fill", "Thank [] very much.", "--json", cwd=tmp_path)
    )
    assert answers[0]["words"] == ["you"]

    command = [str(scripts / "c2v"), "app", "--port"]
    with driver.serve(tmp_path / "home", command) as server, browser.new_page() as page:
        listening = [
            c for c in psutil.Process(server.pid).net_connections() if c.status == "LISTEN"
        ]
        assert listening and {c.laddr.ip for c in listening} <= {"127.0.0.1", "::1"}
        for path, sign in reversed(PAGES.items()):
            page.goto(f"{server.url}/{path}")
            page.locator(sign).first.wait_for(timeout=180_000)
        config = tomllib.loads((ROOT / ".streamlit" / "config.toml").read_text(encoding="utf-8"))
        red, green, blue = bytes.fromhex(config["theme"]["light"]["textColor"][1:])
        expect(page.locator(".answer")).to_have_css(
            "background-color", f"rgb({red}, {green}, {blue})"
        )
        assert "usage statistics" not in server.log.read_text()
