"""run.py, as far as it can be tried without installing."""

import runpy
from pathlib import Path

RUN = runpy.run_path(str(Path(__file__).parent.parent / "run.py"))


def test_uv_is_told_the_index_and_certificates_that_pip_would_use(tmp_path):
    here, gone = tmp_path.as_uri(), (tmp_path / "gone").as_uri()
    listing = [
        ":env:.cert='ours.pem'",
        "download.index-url='https://download.example/simple'",
        "global.cert='theirs.pem'",
        rf"global.extra-index-url='\n{gone}\n{here}\nhttps://extra.example/simple?a=b'",
        "global.index-url='https://global.example/simple'",
        "install.index-url='https://install.example/simple'",
    ]
    variables = RUN["uv_variables"](RUN["settings_in"]("\n".join(listing)))
    assert variables["SSL_CERT_FILE"] == "ours.pem"
    assert variables["UV_DEFAULT_INDEX"] == "https://install.example/simple"
    assert variables["UV_INDEX"] == f"{here} https://extra.example/simple?a=b"
