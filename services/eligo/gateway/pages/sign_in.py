"""Signing in to the pages with a key, and then going on to the link that was followed or the form that was sent."""

import re
from collections.abc import Sequence

from flask import Blueprint, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue

from eligo.gateway.backend import database
from eligo.store.keys import SESSION_SECONDS, begin_session, end_session, key_matching

COOKIE = "eligo_session"

blueprint = Blueprint("page_sign_in", __name__)

# A browser takes // and /\ for the start of another site's name, and passes over tabs and line ends.
_OWN_PATH = re.compile(r"/(?![/\\])[^\x00-\x1f\x7f\\]*")


def ask_to_sign_in() -> ResponseReturnValue:
    """The answer to a person who has not. A form's fields travel on in the sign-in form; its files cannot."""
    address = url_for("page_status.status") + request.full_path.lstrip("/").removesuffix("?")
    if request.method != "POST":
        return redirect(url_for("page_sign_in.form", next=None if request.path == "/" else address))
    request.max_content_length = database().settings.limits.upload_bytes
    lost = [(f"{name}.lost", file.filename) for name, file in request.files.items(multi=True) if file]
    return _form(address, [*_sent(), *lost]), 401


@blueprint.get("/sign-in")
def form() -> str:
    return _form(request.args.get("next"))


@blueprint.post("/sign-in")
def sign_in() -> ResponseReturnValue:
    address, resend = request.args.get("next", ""), "resend" in request.args
    if (key := key_matching(database(), request.form.get("key", "").strip())) is None:
        return _form(address, _sent() if resend else None, refused=True), 401
    if _OWN_PATH.fullmatch(address):
        response = redirect(address, 307 if resend else 303)  # After a 307, the browser sends the same form there.
    else:
        response = redirect(url_for("page_status.status"), 303)
    # Behind a proxy that ends TLS the gateway sees http, but the browser or the proxy names the true scheme.
    secure = any(request.headers.get(name, "").startswith("https") for name in ("Origin", "X-Forwarded-Proto"))
    token = begin_session(database(), key)
    response.set_cookie(COOKIE, token, SESSION_SECONDS, secure=secure, httponly=True, samesite="Lax")
    return response


@blueprint.post("/sign-out")
def sign_out() -> ResponseReturnValue:
    end_session(database(), request.cookies.get(COOKIE, ""))
    response = redirect(url_for(".form"), 303)
    response.delete_cookie(COOKIE)
    return response


def _sent() -> list[tuple[str, str]]:
    return [(name, value) for name, value in request.form.items(multi=True) if name != "key"]


def _form(address: str | None, carried: Sequence[tuple[str, object]] | None = None, *, refused: bool = False) -> str:
    action = url_for("page_sign_in.sign_in", next=address or None, resend=None if carried is None else 1)
    return render_template("sign_in.html", action=action, carried=carried, refused=refused)
