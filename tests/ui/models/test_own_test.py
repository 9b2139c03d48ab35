"""Test on your text, on Models."""

from toys import grammar_text, train_small
from visiting import drawn, messages, visit

import c2v

TEXT = " ".join(
    f"The {animal} {deed} in the *{place}* today."
    for animal in ("cat", "dog", "horse")
    for deed in ("slept", "ran", "ate")
    for place in ("garden", "kitchen", "field")
)


def pasted(text, *models):
    return visit("models", {"tested": list(models)}, test_way="Paste", test_pasted=text)


def test_models_stand_side_by_side_with_the_figures_of_evaluate(bundled, grammar):
    train_small(grammar)
    app = pasted(TEXT, "c2v-base", "small")
    figure = next(one for one in c2v.evaluate(bundled, text=TEXT) if one.measure == "top five")
    five, unknown = (
        {row["label"]: round(100 * row["value"], 2) for row in drawn(app, key)["rows"]}
        for key in ("test_1", "test_2")
    )
    assert list(five.values()) == [figure.value, 0, figure.baseline, figure.floor]
    assert unknown["c2v-base"] == 0 and unknown["small"] > 80

    table = app.dataframe[0].value
    assert len(table) == 10
    for sentence, answer in zip(table["The sentence"], table["c2v-base"], strict=True):
        assert f"[{answer}]" in sentence.lower()


def test_text_that_cannot_test_the_models_is_refused(grammar):
    train_small(grammar)
    assert "a test needs 100" in messages(pasted("Too short.", "c2v-base"))
    assert '"small" may have trained' in messages(pasted(grammar_text(), "c2v-base", "small"))
