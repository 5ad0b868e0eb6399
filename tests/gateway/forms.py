"""A page and its forms, as a browser without scripts holds them."""

import io
import re
from html import unescape
from html.parser import HTMLParser

from werkzeug.datastructures import MultiDict


def words(response, status=200):
    assert response.status_code == status, response.text
    return " ".join(unescape(re.sub(r"<[^>]*>", " ", response.text)).split())


def upload(name, content):
    return io.BytesIO(content.encode()), name


def link(response, label):
    return unescape(re.search(rf'<a [^>]*href="([^"]*)"[^>]*>{re.escape(label)}', response.text)[1])


def job_of(response):
    assert response.status_code == 303, words(response, response.status_code)
    return response.location.rpartition("/")[2]


class Form(HTMLParser):
    """The form of a page that has a field of this name. `errors` has the message that follows each wrong field."""

    def __init__(self, http, response, having="once"):
        super().__init__()
        self._http, self._forms, self._inside = http, [], None
        self.options, self.errors, self.focused = MultiDict(), {}, None
        self.feed(response.text)
        self.action, self.fields = next(form for form in reversed(self._forms) if having in form[1])

    def send(self, typed=(), action=None):
        fields = self.fields.copy()
        for name, value in dict(typed).items():
            fields.setlist(name, [] if value is None else value if isinstance(value, list) else [value])
        return self._http.post(action or self.action, data=fields.to_dict(flat=False))

    def handle_starttag(self, tag, attributes):
        given = dict(attributes)
        self._inside = "error" if given.get("class") == "error" else tag
        if tag == "form":
            self._forms.append((given.get("action"), MultiDict()))
        elif tag in ("input", "select", "textarea"):
            self._field = given["name"]
            self.focused = self._field if "autofocus" in given else self.focused
            if (
                tag == "input"
                and given.get("type") != "file"
                and (given.get("type") != "checkbox" or "checked" in given)
            ):
                self._forms[-1][1].add(self._field, given.get("value", "on"))
        self._option = given

    def handle_data(self, data):
        inside, self._inside = self._inside, None
        if inside == "error":
            self.errors[self._field] = data
        elif inside == "textarea":
            self._forms[-1][1][self._field] = data.removeprefix("\n")
        elif inside == "option" and data.strip():
            self.options.add(self._field, data)
            if "selected" in self._option or self._field not in self._forms[-1][1]:
                self._forms[-1][1][self._field] = self._option.get("value", data)

    def handle_endtag(self, tag):
        self._inside = None
