import gc
import os
import shutil
import signal
import sys

import pytest
from hypothesis import settings

from designkit.bots import kept

os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # Its idle threads spin, in every kernel and worker that starts.
# A run in the background inherits an ignored SIGINT, and then no test could interrupt anything.
signal.signal(signal.SIGINT, signal.default_int_handler)
settings.register_profile("seeded", derandomize=True, max_examples=25, deadline=None, database=None)
settings.load_profile("seeded")


def pytest_addoption(parser):
    parser.addoption("--quick", action="store_true", help="leave out the tests that are marked slow or need a browser")


@pytest.hookimpl(wrapper=True)
def pytest_collection():
    """What is imported lives to the end, and the collector would search all of it again and again."""
    gc.disable()
    try:
        return (yield)
    finally:
        gc.freeze()
        gc.enable()


def is_slow(test):
    return bool({"browser", "firefox"} & set(test.fixturenames)) or test.get_closest_marker("slow") is not None


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(config, items):
    """The slow tests go first, or with --quick are left out. Those that share a costly fixture go to one process."""
    for test in items:
        for fixture in {"lab", "shared", "noughts"}.intersection(test.fixturenames):
            test.add_marker(pytest.mark.xdist_group(fixture))
    slow, quick = [test for test in items if is_slow(test)], [test for test in items if not is_slow(test)]
    if config.getoption("quick"):
        config.hook.pytest_deselected(items=slow)
        slow = []
    items[:] = slow + quick


@pytest.fixture(scope="session")
def browser():
    # These take seconds to import, which the process that only hands out tests can save.
    from jupyter_lab import chromium
    from playwright.sync_api import Error

    opened = chromium()
    try:
        browser = opened.__enter__()
    except Error:
        if os.environ.get("CI"):
            raise
        pytest.skip("Chromium is not installed. Put it on PATH, or name it in DESIGNKIT_CHROMIUM.")
    yield browser
    opened.__exit__(None, None, None)


@pytest.fixture
def firefox():
    if not (program := shutil.which("firefox-esr") or shutil.which("firefox")):
        assert not os.environ.get("CI"), "CI needs Firefox"
        pytest.skip("Firefox is not installed.")
    return program


@pytest.fixture(scope="session")
def lab(browser, tmp_path_factory):
    from jupyter_lab import Lab

    lab = Lab(browser, tmp_path_factory.mktemp("lab"))
    yield lab
    lab.close()


@pytest.fixture(scope="session")
def pyodide(tmp_path_factory):
    """A folder that holds it, fetched as a user's would be."""
    from designkit.web import runtime

    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("DESIGNKIT_CACHE", str(cache := tmp_path_factory.mktemp("runtime")))
        try:
            runtime.runtime()
        except runtime.FileError:
            if os.environ.get("CI"):
                raise
            pytest.skip("Pyodide cannot be fetched.")
    return cache / f"pyodide-{runtime.VERSION}"


@pytest.fixture(autouse=True)
def a_bot_cache_of_its_own(tmp_path_factory, monkeypatch, request):
    """So that no test finds another's learned bot, or leaves one in the user's cache."""
    monkeypatch.setenv(
        "DESIGNKIT_CACHE", str(tmp_path_factory.getbasetemp() / f"cache-{abs(hash(request.node.nodeid))}")
    )


@pytest.fixture(autouse=True)
def no_work_left_running(monkeypatch, request):
    """A widget that a test leaves open would play on beside every later test.

    Two tests already run at once, so only those that are about workers, or that ask for some, start any.
    """
    if request.path.parent.name != "engine" and "browser" not in request.fixturenames:
        monkeypatch.setenv("LOKY_MAX_CPU_COUNT", "1")
    yield
    if widgets := sys.modules.get("ipywidgets"):
        widgets.Widget.close_all()


@pytest.fixture(autouse=True)
def one_other_order_of_sets(monkeypatch, request):
    """`check` starts a Python for each order that it tries, which is most of its time."""
    if not request.node.get_closest_marker("set_orders"):
        monkeypatch.setattr("designkit.lab.check.mistakes._HASH_SEEDS", (1,))


@pytest.fixture(autouse=True)
def learned_bots_from_the_cache(monkeypatch):
    """A page's table has them come from the page, for as long as its Python lasts."""
    monkeypatch.setattr(kept, "source", kept.source)
