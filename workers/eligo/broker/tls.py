"""`rediss://`. Left to itself, kombu accepts any certificate."""

import os
from urllib.parse import parse_qsl, urlencode

from eligo.core.errors import InputError

CERTIFICATE_ADVICE = (
    "The broker's certificate is not trusted. Give its CA by ending ELIGO_BROKER_URL with ?ssl_ca_certs=/path/ca.pem, "
    "or accept any certificate with ?ssl_cert_reqs=none."
)
_VERIFYING = {"ssl_cert_reqs": "required", "ssl_check_hostname": "true"}
_CHOICES = ("required", "optional", "none", "CERT_REQUIRED", "CERT_OPTIONAL", "CERT_NONE")


def verifying(url: str) -> str:
    """The URL with the server's certificate and name checked, unless it says otherwise."""
    return ";".join(_verifying(one) if one.startswith("rediss://") else one for one in url.split(";"))


def is_untrusted(error: Exception) -> bool:
    # redis and kombu each raise their own error with the text of the one before.
    return "CERTIFICATE_VERIFY_FAILED" in str(error)


def _verifying(url: str) -> str:
    address, _, query = url.partition("?")
    options = _VERIFYING | dict(parse_qsl(query))
    if options["ssl_cert_reqs"] not in _CHOICES:
        raise InputError("In ELIGO_BROKER_URL, ssl_cert_reqs is `required` or `none`.")
    for name in ("ssl_ca_certs", "ssl_certfile", "ssl_keyfile"):
        if name in options and not os.access(options[name], os.R_OK):
            raise InputError(f"In ELIGO_BROKER_URL, {name} names {options[name]}, which cannot be read.")
    return f"{address}?{urlencode(options)}"
