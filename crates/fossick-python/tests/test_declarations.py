"""The options that the package declares are those of the Rust forms.

An error for an unknown option, or an unknown choice, lists what Rust accepts.
"""

import inspect
import re
from collections.abc import Callable
from pathlib import Path
from typing import Any, Literal, get_args, get_origin, get_type_hints

import pytest

import fossick
from fossick import Engine, Remote, Tools, _native

Call = Callable[..., object]


def refusal(call: Call, **options: object) -> str:
    with pytest.raises((TypeError, fossick.InvalidArgumentError)) as raised:
        call(**options)
    return str(raised.value)


def accepted_options(call: Call) -> set[str]:
    return set(refusal(call, colour=True).partition("the options are ")[2].split(", "))


def accepted_choices(message: str) -> set[str]:
    return set(re.findall(r"`(\w+)`", message.partition("expected")[2]))


@pytest.mark.parametrize(
    ("declaration", "call"),
    [
        (fossick.Settings, lambda engine, **options: Engine(engine.root, **options)),
        (fossick.GrepOptions, lambda engine, **options: engine.grep("a", **options)),
        (fossick.GlobOptions, lambda engine, **options: engine.glob("a", **options)),
        (fossick.ReadOptions, lambda engine, **options: engine.read_file("a", **options)),
        (fossick.CallOptions, lambda engine, **options: engine.warm(**options)),
        (fossick.RemoteSettings, lambda _, **options: Remote(lambda *_: "", ".", **options)),
        (fossick.ToolCallOptions, lambda engine, **options: Tools(engine).call("a", **options)),
    ],
)
def test_options_and_their_choices(engine: Engine, declaration: Any, call: Call) -> None:
    def on_engine(**options: object) -> object:
        return call(engine, **options)

    declared = get_type_hints(declaration)
    assert declared.keys() - {"cancel", "bytes"} == accepted_options(on_engine)
    for name, hint in declared.items():
        if get_origin(hint) is Literal:
            assert set(get_args(hint)) == accepted_choices(refusal(on_engine, **{name: "?"}))


def test_the_budget(engine: Engine) -> None:
    message = refusal(engine.read_file, path="a", budget={"colour": 1})
    assert get_type_hints(fossick.Budget).keys() == accepted_choices(message)


def test_the_tools(root: Path, engine: Engine) -> None:
    native = _native.Engine(str(root), {}, is_remote=False)
    declared = inspect.signature(Tools).parameters.keys() - {"engine", "catalog", "handler"}
    assert declared == accepted_options(lambda **settings: _native.Tools(native, None, settings))
    formats = get_args(get_type_hints(Tools.definitions)["format"])
    assert set(formats) == accepted_choices(refusal(Tools(engine).definitions, format="?"))
