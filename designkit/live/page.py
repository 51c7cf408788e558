"""The one page that a phone loads."""

import base64
from functools import cache
from hashlib import sha256

from designkit.web.sources import html_page, module_text, stylesheet


@cache
def phone_page() -> bytes:
    """Its policy lets only our own script run, whatever a board holds, and lets nothing be fetched from elsewhere."""
    script = module_text("phone.js")
    digest = base64.b64encode(sha256(script.encode()).digest()).decode()
    policy = (
        f"default-src 'none'; script-src 'sha256-{digest}'; style-src 'unsafe-inline'; img-src data:; font-src data:; "
        "connect-src 'self' ws: wss:; base-uri 'none'; form-action 'none'"
    )
    body = f'<main class="dk-phone"></main><script type="module">{script}</script>'
    return html_page("Playtest", policy, stylesheet("table.css", "page.css", "phone.css"), body).encode()
