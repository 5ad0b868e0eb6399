"""Signing in to the pages with a key."""

from flask import Blueprint, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue

from eligo.gateway.backend import database
from eligo.gateway.security import COOKIE
from eligo.store.keys import SESSION_SECONDS, begin_session, end_session, key_matching

blueprint = Blueprint("page_sign_in", __name__)


@blueprint.get("/sign-in")
def form() -> str:
    return render_template("sign_in.html")


@blueprint.post("/sign-in")
def sign_in() -> ResponseReturnValue:
    if (key := key_matching(database(), request.form.get("key", "").strip())) is None:
        return render_template("sign_in.html", refused=True), 401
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
