import re
from pathlib import Path

from webenv.cli import main

README = (Path(__file__).parents[2] / "tasks" / "README.md").read_text(encoding="utf-8")


def test_the_example_template_is_sound(tmp_path, capsys):
    pack = tmp_path / "pack.py"
    pack.write_text(re.search(r"```python\n(.*?)```", README, re.DOTALL)[1], encoding="utf-8")
    assert main(["audit", "--task", str(pack)]) == 0
    assert "ok   shop.compare_product" in capsys.readouterr().out
