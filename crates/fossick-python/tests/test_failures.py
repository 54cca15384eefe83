"""A panic, or a lack of threads, is an ordinary exception."""

import asyncio
import threading
from unittest.mock import Mock

import pytest

from fossick import Engine, ExhaustedError, InternalError, Stream, _native


@pytest.mark.parametrize("place", ["caller", "job", "conversion"])
def test_a_panic_does_not_cross(engine: Engine, place: str) -> None:
    with pytest.raises(InternalError, match="panicked"):
        next(Stream(_native.panic_in(place)))
    assert engine.glob("*.md").total == 1


def test_no_thread_to_wait_with(monkeypatch: pytest.MonkeyPatch) -> None:
    async def main() -> None:
        with monkeypatch.context() as patch:
            patch.setattr(threading.Thread, "start", Mock(side_effect=RuntimeError))
            await anext(Stream(Mock(wait=lambda _: False)))

    with pytest.raises(ExhaustedError):
        asyncio.run(main())
