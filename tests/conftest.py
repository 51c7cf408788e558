import os

import pytest
from hypothesis import settings
from jupyter_lab import Lab, chromium
from playwright.sync_api import Error

settings.register_profile("seeded", derandomize=True, max_examples=25, deadline=None, database=None)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def browser():
    opened = chromium()
    try:
        browser = opened.__enter__()
    except Error:
        if os.environ.get("CI"):
            raise
        pytest.skip("Chromium is not installed. Put it on PATH, or name it in DESIGNKIT_CHROMIUM.")
    yield browser
    opened.__exit__(None, None, None)


@pytest.fixture(scope="session")
def lab(browser, tmp_path_factory):
    lab = Lab(browser, tmp_path_factory.mktemp("lab"))
    yield lab
    lab.close()
