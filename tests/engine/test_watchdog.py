"""Looking at other threads must not freeze the process."""

import gc
import sys

import pytest

from designkit.engine import watchdog


@pytest.mark.parametrize("is_collecting", [True, False])
def test_no_collection_can_begin_while_frames_are_read(is_collecting, monkeypatch):
    monkeypatch.setattr(sys, "_current_frames", lambda: {"collecting": gc.isenabled()})
    (gc.enable if is_collecting else gc.disable)()
    try:
        with watchdog._changed:
            assert watchdog._frames() == {"collecting": False}
            assert gc.isenabled() == is_collecting
    finally:
        gc.enable()
