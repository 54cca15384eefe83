"""What is installed, and the examples in its documentation."""

import doctest
import importlib.metadata
import re
import shutil
from pathlib import Path

import pytest

import fossick

CHECKOUT = Path(__file__).resolve().parents[3]


def examples(page: str, language: str) -> str:
    text = (CHECKOUT / page).read_text(encoding="utf-8")
    return "\n".join(re.findall(rf"^```{language}\n(.*?)^```", text, re.MULTILINE | re.DOTALL))


def test_the_wheel_is_installed_with_its_licences() -> None:
    assert CHECKOUT not in Path(fossick.__file__).parents
    names = {file.name for file in importlib.metadata.files("fossick-tools") or []}
    assert {"LICENSE-APACHE", "LICENSE-MIT", "LICENSE-THIRD-PARTY"} <= names
    assert {"py.typed", "_native.pyi"} <= names


@pytest.mark.parametrize("page", ["python.md", "packages.md", "hosts.md"])
def test_the_manual(page: str, tmp_path: Path, monkeypatch: pytest.MonkeyPatch) -> None:
    monkeypatch.chdir(shutil.copytree(CHECKOUT / "fixtures/harbour", tmp_path / "harbour"))
    session = examples(f"docs/{page}", "pycon")
    test = doctest.DocTestParser().get_doctest(session, {}, page, None, 0)
    failed, attempted = doctest.DocTestRunner().run(test)
    assert attempted > 0
    assert failed == 0


def test_the_projects_readme(
    monkeypatch: pytest.MonkeyPatch, capsys: pytest.CaptureFixture[str]
) -> None:
    monkeypatch.chdir(CHECKOUT)
    exec(examples("README.md", "python"), {})
    assert capsys.readouterr().out.startswith("src/boat.py\n[11-13 Boat.can_sail]\n")


def test_the_readme(
    root: Path, monkeypatch: pytest.MonkeyPatch, capsys: pytest.CaptureFixture[str]
) -> None:
    monkeypatch.chdir(root)
    exec(examples("crates/fossick-python/README.md", "python"), {})
    assert capsys.readouterr().out.startswith(f"{Path('src/main.py')} 1\n")
