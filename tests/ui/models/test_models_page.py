"""The Models page, as a visitor meets it."""

import math
import shutil

import pytest
from playwright.sync_api import expect
from visiting import address, button, drawn, labelled, messages, upload, visit

from benchmarks.driver import faint_text, settle
from c2v import catalogue
from c2v.evaluation import card
from c2v.store import names
from c2v.ui.models import changes, results


@pytest.fixture
def gift(tiny):
    return shutil.copytree(tiny.checkpoint.folder, names.imports_folder() / "gift")


def test_charts_show_the_cards_figures_and_each_models_own_result(tiny, gift):
    app = visit("models")
    assert not app.selectbox
    for number, heading in enumerate(results.TESTS):
        bars = drawn(app, f"result_{number}")["rows"]
        assert bars[0]["value"] == card.results()[heading]["This model"]
        assert bars[0]["length"] == pytest.approx(bars[0]["value"] / 100)
    own, blind = drawn(app, f"doubt_{b'gift'.hex()}")["rows"]
    assert own["value"] == pytest.approx(math.exp(tiny.checkpoint.origin["validation_loss"]))
    assert own["value"] < blind["value"]


@pytest.mark.parametrize("file", ["config.json", "weights.safetensors"])
def test_broken_model_shows_as_broken_and_can_only_be_deleted(gift, home, file):
    (gift / file).write_bytes(b"cut")
    app = visit("models")
    (problem,) = app.error
    assert file in problem.value.replace("\\", "") and str(home) not in problem.value
    assert [button.label for button in app.button if "gift" in (button.key or "")] == ["Delete"]


def test_deleting_the_chosen_model_says_so_and_goes_back_to_the_bundled_one(gift):
    app = visit("models", model="gift")
    labelled(app.button, "Delete").click().run()
    labelled(app.button, "Yes, delete it").click().run()
    assert not gift.exists() and "Deleted" in app.success[0].value and not app.warning
    assert "model" not in address(app)


def test_answer_deletes_no_model_that_has_since_taken_the_name(tiny, gift):
    app = visit("models")
    labelled(app.button, "Delete").click().run()
    shutil.rmtree(gift)
    catalogue.install("gift", catalogue.pack(tiny.checkpoint.folder))
    labelled(app.button, "Yes, delete it").click().run()
    assert gift.exists() and "deleted or replaced" in messages(app)


def test_second_click_on_yes_deletes_no_other_model(page, server, tiny):
    models = server.log.parent / "models"
    for name in ("doomed", "spared"):
        shutil.copytree(tiny.checkpoint.folder, models / name)
    page.goto(f"{server.url}/models")
    expect(button(page, "Delete")).to_have_count(2)
    button(page, "Delete").first.click()
    expect(page.get_by_role("dialog")).to_contain_text('The model "doomed"')
    button(page, "Yes, delete it").hover()
    page.mouse.down()
    page.mouse.up()
    expect(page.get_by_test_id("stAlert")).to_contain_text('Deleted "doomed"')
    expect(button(page, "Yes, delete it")).to_have_count(0)
    page.mouse.down()
    page.mouse.up()
    settle(page)
    assert [path.name for path in models.iterdir()] == ["spared"]
    shutil.rmtree(models / "spared")


@pytest.mark.parametrize(
    ("file", "name"),
    [
        ("c2v-base (1).zip", "c2v-base-2"),
        ("my model (12).ZIP", "my-model"),
        ("小说.zip", "小说"),
        ("(!).zip", "model"),
        ("𠀀" * 90 + ".zip", "𠀀" * 45),
    ],
)
def test_any_file_suggests_a_name_that_is_allowed_and_free(file, name):
    assert changes.free_name(file) == name
    names.check_new(name)


def test_adding_keeps_the_typed_name_and_says_that_it_worked(page, server, tiny):
    page.goto(f"{server.url}/models")  # a cold link
    name = page.get_by_label("Name", exact=True)
    name.fill("Our toy")
    name.press("Tab")
    settle(page)
    upload(page, "c2v-base (1).zip", catalogue.pack(tiny.checkpoint.folder))
    expect(name).to_have_attribute("placeholder", "c2v-base-2")
    expect(name).to_have_value("Our toy")
    button(page, "Add").click()
    expect(page.get_by_test_id("stAlert")).to_contain_text('Added "Our toy"')
    expect(button(page, "Add")).to_be_disabled()
    settle(page)
    assert not faint_text(page)
    page.get_by_role("link", name="Fill").click()
    expect(page.get_by_role("combobox", name="Model")).to_have_value("Our toy")

    shutil.rmtree(server.log.parent / "models" / "Our toy")
    page.goto(f"{server.url}/?model=Our+toy")
    expect(page.get_by_test_id("stAlert")).to_contain_text('"Our toy" has been deleted')
    expect(page.locator(".answer")).to_be_visible()
