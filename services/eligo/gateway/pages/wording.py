"""Messages in the words of the pages. The same messages serve the command line and the API, whose terms they use."""

import re

_LABELS = {"text_column": "Criteria column", "input_format": "Format", "title": "Name of the job"}
_FLAGS = "text-column|id-column|input-format|section|reviewed-only|vocabulary|lexicon"
_PHRASES = [
    (re.compile(pattern), words)
    for pattern, words in {
        r"give (its NCT|the) ids as arguments[\w ]*: eligo annotate( NCT\d+)+": "paste the ids into “NCT ids”.",
        r"go to eligo screen --patients": "are screened on the command line",
        r"model from `eligo train entities`|model made by `eligo train categories`": "model that Eligo trained",
        r"with `eligo lexicon import`": "under “Import a lexicon”",
        r"`eligo jobs retry \S+` goes on with it": "It can only be retried on the command line, where it began",
        r"with(out)? --server(, where it began)?": "where it began",
        r"Install (Eligo's|the) (\w+) extra.* in a clone( of Eligo)?": r"Ask the operator to install the \2 extra",
        r"an extra: pip install 'eligo\[(\w+)\]'": r"the \1 extra, which the operator can install",
        r"Choose one with the cohort option\..*": "Each has its own “ATLAS JSON” link on the job's page.",
        r"Large inputs go to /v1/datasets; zip": "Zip",
        r"(Expected|Invalid) .* - at `(\w+).*`$": r"`\2` cannot take that value.",
    }.items()
]


def label_of(option: str) -> str:
    return _LABELS.get(option) or option.replace("_", " ").capitalize()


def in_page_words(message: object) -> str:
    text = str(message)
    for pattern, words in _PHRASES:
        text = pattern.sub(words, text)
    text = re.sub(rf"(?<![\w-])--({_FLAGS})\b", lambda flag: f"“{label_of(flag[1].replace('-', '_'))}”", text)
    return re.sub(r"`(\w+)`", lambda name: f"“{label_of(name[1]) if '_' in name[1] else name[1]}”", text)
