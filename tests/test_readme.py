"""The README's example shows what its comments say, on the bundled model."""

import re

from toys import ROOT


def test_each_print_gives_what_its_comment_says(capsys):
    readme = (ROOT / "README.md").read_text(encoding="utf-8")
    (code,) = re.findall(r"(?s)```python\n(.*?)```", readme)
    exec(code, {})
    promised = re.findall(r"(?m)^print.*  # (.*)", code)
    assert len(promised) == 3 and capsys.readouterr().out.splitlines() == promised
