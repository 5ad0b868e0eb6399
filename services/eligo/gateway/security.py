"""Who may ask: keys, the sign-in cookie, and the guards against other sites' pages."""

import ipaddress
from contextlib import suppress
from urllib.parse import urlsplit

from flask import Response, abort, g, request
from flask.typing import ResponseReturnValue

from eligo.gateway.backend import backend, database
from eligo.gateway.errors import is_for_a_person
from eligo.gateway.pages.sign_in import COOKIE, ask_to_sign_in
from eligo.store import keys
from eligo.store.access import OPERATOR, Caller

# These tell nothing about anyone's work.
_OPEN_ENDPOINTS = {"static", "service.healthz", "service.readyz"}
_OPEN_BLUEPRINTS = {"api-docs", "page_docs", "page_sign_in"}
_HEADERS = {
    "Content-Security-Policy": (
        "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self' data:; connect-src 'self'; "
        "form-action 'self'; base-uri 'none'; frame-ancestors 'none'"
    ),
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "same-origin",
    "Cache-Control": "no-store",
}


def admit() -> ResponseReturnValue | None:
    """Runs before every request, and sets its caller."""
    _check_host()
    if request.method not in ("GET", "HEAD", "OPTIONS"):
        _check_origin()
    if request.endpoint is None or request.endpoint in _OPEN_ENDPOINTS or request.blueprint in _OPEN_BLUEPRINTS:
        return None
    if caller := _identify():
        g.caller = caller
        return None
    if is_for_a_person():
        return ask_to_sign_in()
    return abort(401, "Send a valid key as `Authorization: Bearer KEY`. `eligo keys create` makes one.")


def add_headers(response: Response) -> Response:
    for name, value in _HEADERS.items():
        response.headers.setdefault(name, value)
    # Flask's own redirects name the scheme, which behind a proxy is not the one that the browser uses.
    if response.status_code == 308 and response.location.startswith(request.host_url):
        response.location = "/" + response.location.removeprefix(request.host_url).lstrip("/")
    return response


def _identify() -> Caller | None:
    if not backend().exposed and not keys.keys_were_made(database()):
        return OPERATOR
    if request.authorization and request.authorization.type == "bearer":
        key = keys.key_matching(database(), request.authorization.token or "")
    else:
        key = keys.key_of_session(database(), request.cookies.get(COOKIE, ""))
    return key.caller if key else None


def _check_host() -> None:
    """A page elsewhere can point its own name at this address (DNS rebinding), but cannot change the Host header."""
    allowed = {"localhost", *(name.strip().lower() for name in database().settings.allowed_hosts.split(","))}
    host = _split(f"//{request.host}")[0] or ""
    with suppress(ValueError):  # Probes and scrapers come by address, which nobody else's page can take on.
        ipaddress.ip_address(host)
        return
    if not host or host not in allowed:
        abort(400, f"This gateway does not go by the name {host!r}. The operator can add it to ELIGO_ALLOWED_HOSTS.")


def _check_origin() -> None:
    """Browsers say where a request comes from; other clients send neither header, and no cookie by accident."""
    site, origin = request.headers.get("Sec-Fetch-Site"), request.headers.get("Origin")
    if site not in ("same-origin", "none") and (site or (origin and _split(origin)[1] != request.host)):
        abort(403, "Another site's page may not send requests to Eligo.")


def _split(url: str) -> tuple[str | None, str]:
    try:
        parts = urlsplit(url)
    except ValueError:
        return None, ""
    return parts.hostname, parts.netloc
