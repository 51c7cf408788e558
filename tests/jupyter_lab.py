"""Real JupyterLab, started by `designkit lab`, in real Chromium."""

import contextlib
import json
import os
import secrets
import shutil
import socket
import subprocess
import sys
import time
import urllib.request

import nbformat
from playwright.sync_api import Locator, expect, sync_playwright

from designkit.ui.places import PLACES

expect.set_options(timeout=40_000)
QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-sync", "--no-first-run"]
IS_IDLE = "window.jupyterapp?.shell.currentWidget?.sessionContext?.session?.kernel?.status === 'idle'"
SHOW = """async ([path, theme]) => {
  await jupyterapp.restored;
  jupyterapp.shell.collapseLeft();
  await jupyterapp.commands.execute("apputils:change-theme", { theme });
  const panel = await jupyterapp.commands.execute("docmanager:open", { path });
  await panel.context.ready;
  await panel.sessionContext.ready;
  while (
    document.body.dataset.jpThemeName !== theme ||
    document.querySelector("#jupyterlab-splash") ||
    jupyterapp.shell.currentWidget !== panel
  )
    await new Promise((resolve) => setTimeout(resolve, 50));
}"""
ANSWERS = """async () => {
  const session = jupyterapp.shell.currentWidget.sessionContext;
  const answers = () => Promise.race([
    session.session.kernel.requestExecute({ code: "", silent: true }).done,
    new Promise((resolve) => setTimeout(resolve, 15000)),
  ]);
  if (!(await answers())) await session.restartKernel();
}"""
"""A kernel that has just started may never answer."""
FILL = """(sources) => {
  const notebook = jupyterapp.shell.currentWidget.model.sharedModel, before = notebook.cells.length;
  notebook.insertCells(0, sources.map((source) => ({ cell_type: "code", source, metadata: { trusted: true } })));
  notebook.deleteCellRange(sources.length, sources.length + before);
}"""
CLEAR = """async () => {
  const kernel = jupyterapp.shell.currentWidget.sessionContext.session.kernel;
  const code = "__import__('ipywidgets').Widget.close_all(); get_ipython().reset(new_session=False)";
  const reply = await kernel.requestExecute({ code, silent: true }).done;
  await jupyterapp.commands.execute("notebook:clear-all-cell-outputs");
  if (reply.content.status !== "ok") throw new Error(JSON.stringify(reply.content));
}"""
CLOSE = """async () => {
  const panel = jupyterapp.shell.currentWidget;
  await panel.sessionContext.shutdown();
  panel.dispose();
}"""


def in_time(page, script, argument=None):
    """Playwright would wait for a promise for ever."""
    late = "new Promise((_, fail) => setTimeout(() => fail(new Error('JupyterLab did not answer')), 150000))"
    page.evaluate(f"(argument) => Promise.race([({script})(argument), {late}]).then(() => null)", argument)


def at_a_persons_pace(press, seconds):
    """A table takes two presses in quick succession for a double click, which does one thing."""
    last = [0.0]

    def paced(*arguments, **options):
        time.sleep(max(0, last[0] + seconds - time.monotonic()))
        press(*arguments, **options)
        last[0] = time.monotonic()

    return paced


Locator.click, Locator.tap = at_a_persons_pace(Locator.click, 0.32), at_a_persons_pace(Locator.tap, 0.52)


@contextlib.contextmanager
def chromium():
    names = (os.environ.get("DESIGNKIT_CHROMIUM", "chromium"), "chromium-browser", "google-chrome")
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(
            executable_path=next(filter(None, map(shutil.which, names)), None), args=QUIET
        )
        yield browser
        browser.close()


def open_tab(page, title):
    place, labels = next(each for each in PLACES.items() if title in each[1])
    page.locator(".dk-tools > .lm-TabBar .lm-TabBar-tab", has_text=place).click()
    if len(labels) > 1:
        page.locator(".dk-screens > .lm-TabBar .lm-TabBar-tab", has_text=labels[title]).click()


def write_notebook(path, *cells):
    kernel = {"kernelspec": {"name": "python3", "display_name": "Python 3", "language": "python"}}
    nbformat.write(nbformat.v4.new_notebook(cells=list(map(nbformat.v4.new_code_cell, cells)), metadata=kernel), path)
    return path


@contextlib.contextmanager
def offline_page(browser, path, width=1200, dark=False, touch=False):
    """A file opened from disk. Every request is blocked, and any request or error fails the test."""
    viewport, scheme = {"width": width, "height": 900}, "dark" if dark else "light"
    with browser.new_context(offline=True, viewport=viewport, color_scheme=scheme, has_touch=touch) as context:
        page, trouble = context.new_page(), []
        page.set_default_timeout(90_000)  # Python starts in the page, beside another test.
        page.route(lambda url: url != path.as_uri(), lambda route: (trouble.append(route.request.url), route.abort()))
        page.on("pageerror", trouble.append)
        page.on("console", lambda message: message.type == "error" and trouble.append(message.text))
        page.goto(path.as_uri())
        yield page
        assert not trouble


class Lab:
    def __init__(self, browser, folder, command=(sys.executable, "-m", "designkit", "lab")):
        self.browser, self.folder, self.token = browser, folder / "notebooks", secrets.token_hex(16)
        with socket.socket() as probe:
            probe.bind(("127.0.0.1", 0))
            self.address = f"http://127.0.0.1:{probe.getsockname()[1]}"
        self.settings, self._pages = folder / "settings", {}
        self._set("apputils-extension/notification", {"fetchNews": "false", "checkForUpdates": False})
        self._set("notebook-extension/tracker", {"windowingMode": "none"})
        self._set("docmanager-extension/plugin", {"autosave": False})
        homes = {
            name: str(folder / name) for name in ("JUPYTERLAB_WORKSPACES_DIR", "JUPYTER_RUNTIME_DIR", "IPYTHONDIR")
        }
        options = [
            "--no-browser",
            "--allow-root",
            f"--port={self.address.split(':')[-1]}",
            "--LabApp.expose_app_in_browser=True",
            "--JupyterNotebookApp.expose_app_in_browser=True",
        ]
        with (folder / "server.log").open("w") as log:
            self.server = subprocess.Popen(
                [*command, str(self.folder), *options, "--LabApp.extension_manager=readonly"],
                env=os.environ | homes | {"JUPYTER_TOKEN": self.token, "JUPYTERLAB_SETTINGS_DIR": str(self.settings)},
                stdout=log,
                stderr=log,
                cwd=folder,
            )
        for _ in range(600):
            with contextlib.suppress(OSError):
                self.request("/api/status")
                return
            assert self.server.poll() is None, (folder / "server.log").read_text()
            time.sleep(0.2)
        raise TimeoutError("JupyterLab did not start")

    def _set(self, plugin, values):
        file = self.settings / f"@jupyterlab/{plugin}.jupyterlab-settings"
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_text(json.dumps(values))

    def request(self, path, method="GET"):
        request = urllib.request.Request(
            self.address + path, headers={"Authorization": f"token {self.token}"}, method=method
        )
        with urllib.request.build_opener(urllib.request.ProxyHandler({})).open(request, timeout=30) as response:
            return json.loads(response.read() or "null")

    @contextlib.contextmanager
    def notebook(self, *cells, name=None, dark=False, size=(1400, 1300), run=True, wait=True, app="lab"):
        """A page on a notebook of these cells, or on a named one, with every cell run.

        Loading JupyterLab and importing designkit take longer than most tests, so the page and the kernel are kept.
        A named notebook gets a kernel of its own, and after a failure everything starts afresh.
        """
        is_sound = False
        if app not in self._pages:
            self._pages[app] = self._loaded(app)
        page, scratch = self._pages[app]
        try:
            page.set_viewport_size({"width": size[0], "height": size[1]})
            if app == "lab":
                in_time(page, SHOW, [name or scratch, "JupyterLab Dark" if dark else "JupyterLab Light"])
            page.wait_for_function(IS_IDLE)
            in_time(page, ANSWERS)
            if name is None:
                page.evaluate(FILL, cells)
            if run:
                started = "jupyterapp.commands.execute('notebook:run-all-cells')"
                in_time(page, f"() => {started}" if wait else f"() => void {started}")
            yield page
            in_time(page, CLOSE if name else CLEAR)
            is_sound = True
        except Exception as error:
            with contextlib.suppress(Exception):
                outputs = page.locator(".jp-Notebook:visible .jp-OutputArea").all_inner_texts()
                error.add_note(f"The cells' outputs begin: {[text[:200] for text in outputs]}")
            raise
        finally:
            if app != "lab" or not is_sound:
                del self._pages[app]
                page.close()
                for session in self.request("/api/sessions"):
                    if session["path"] in (scratch, name):
                        self.request(f"/api/sessions/{session['id']}", "DELETE")

    def _loaded(self, app):
        scratch = write_notebook(self.folder / f"scratch-{secrets.token_hex(4)}.ipynb", "").name
        route = f"lab/workspaces/{secrets.token_hex(4)}/tree" if app == "lab" else app
        page = self.browser.new_page()
        page.set_default_timeout(60_000)
        page.goto(f"{self.address}/{route}/{scratch}?token={self.token}")
        page.wait_for_function(IS_IDLE)
        return page, scratch

    def close(self):
        for page, _ in self._pages.values():
            page.close()
        with contextlib.suppress(OSError):
            self.request("/api/shutdown", "POST")
        try:
            self.server.wait(20)
        except subprocess.TimeoutExpired:
            self.server.kill()
