"""A stock Firefox, by WebDriver BiDi. Playwright asks it for commands that the ESR lacks."""

import contextlib
import json
import re
import subprocess

import websocket

OFFLINE = {"network.dns.disabled": True, "network.proxy.type": 0, "dom.max_script_run_time": 0}


def evaluated(program, profile, path, script):
    """What a script's promise gives, in a file opened from disk."""
    profile.mkdir()
    (profile / "user.js").write_text(
        "".join(f"user_pref({json.dumps(name)}, {json.dumps(value)});\n" for name, value in OFFLINE.items())
    )
    command = [program, "--headless", "--no-remote", "--remote-debugging-port=0", "--profile", profile]
    with subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, text=True) as process:
        try:
            address = next(
                found[1] for line in process.stderr if (found := re.search(r"listening on (ws://\S+)", line))
            )
            link = websocket.create_connection(
                f"{address}/session", 240, suppress_origin=True, http_no_proxy=["127.0.0.1"]
            )

            def ask(method, **params):
                link.send(json.dumps({"id": 1, "method": method, "params": params}))
                answer = json.loads(link.recv())
                assert answer["type"] == "success", answer
                return answer["result"]

            with contextlib.closing(link):
                ask("session.new", capabilities={})
                tab = ask("browsingContext.create", type="tab")["context"]
                ask("browsingContext.navigate", context=tab, url=path.as_uri(), wait="complete")
                result = ask("script.evaluate", expression=script, target={"context": tab}, awaitPromise=True)
                assert result["type"] == "success", result
                return result["result"]["value"]
        finally:
            process.terminate()
