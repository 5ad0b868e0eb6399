"""Line breaks and markers in other spellings, as text has them when it comes from a web page, a form or a database."""

import re
from functools import lru_cache

from eligo.core.regexes import regex

_TAG = regex(r"</?(?:br|p|div|ul|ol|li|h[1-6])(?: ?/| [a-z-]{1,20}=[^<>\r\n]{1,200})?>", re.IGNORECASE)
_OTHER_BREAK = regex("[\v\f\u2028\u2029]")
_ESCAPED_BREAK = regex(r"(?:\\r)?\\n")
_TILDE_AFTER_HEADING = regex(r"criteria:? ?~", re.IGNORECASE)
_TILDE = regex(r"~(?![0-9])|~(?=[0-9]{1,2}[.)] )")
_RARE_MARKER_HINT = regex(r"[\]#☐☑☒✅❌✗✘→⇒➔]|[0-9][a-h][.)]")
_MARKER = regex(
    r"""(?<![^\r\n])(?P<indent>[ \t]*+)
    (?: (?P<box>(?:[-*]\ )?\[[ xX]\](?!\w)|[☐☑☒✅❌✗✘→⇒➔](?!\ ?[0-9]))
      | \#(?P<hashed>[0-9]{1,2})[.:)]?(?=\s)
      | (?P<number>[0-9]{1,2})(?P<letter>[a-h])?(?P<close>[.)])(?=\s) )""",
    re.VERBOSE,
)


@lru_cache(1)  # A text's excerpt is mostly the text itself.
def plain_layout(text: str) -> str:
    """`text` with the usual line breaks and markers. It keeps its length, so offsets into it hold for `text`."""
    if "\n" not in text.strip() and "\r" not in text.strip():
        text = _ESCAPED_BREAK.sub(lambda found: "\n".rjust(len(found[0])), text)
        if _TILDE_AFTER_HEADING.search(text):
            text = _TILDE.sub("\n", text)
    text = _OTHER_BREAK.sub("\n", _TAG.sub(_plain_tag, text))
    return _plain_markers(text) if _RARE_MARKER_HINT.search(text) else text


def _plain_tag(tag: re.Match[str]) -> str:
    return ("\n\n• " if tag[0].lower().startswith("<li") else "\n\n").rjust(len(tag[0]))


def _plain_markers(text: str) -> str:
    last_number = None

    def plain(found: re.Match[str]) -> str:
        nonlocal last_number
        if found["box"]:
            marker = "•"
        elif found["hashed"]:
            marker = f"{found['hashed']}."
        elif found["letter"]:
            # "2a." is a sub-item only if there is an item 2.
            marker = found["letter" if found["number"] == last_number else "number"] + found["close"]
        else:
            last_number = found["number"]
            return found[0]
        return (found["indent"] + marker).ljust(len(found[0]))

    return _MARKER.sub(plain, text)
