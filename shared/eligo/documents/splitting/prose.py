"""Where one criterion ends and the next begins in text that has no markers."""

from collections.abc import Iterator

from eligo.core.regexes import regex
from eligo.documents.splitting import cues
from eligo.documents.splitting.words import (
    ABBREVIATIONS,
    CLOSERS,
    DANGLING,
    MODIFIERS,
    NAMES,
    OPENERS,
    OPENING_ABBREVIATIONS,
    PREDICATES,
)

_BRACKET = regex(r"[()\[\]]")
_STOP = regex(r"""[.!?。]["')\]]{0,2} (?=\S)|(?<=[a-z]{3})\.(?=[A-Z][a-z]{2})""")
_SEMICOLON = regex(r"[;；;] ?(?:(?:and/or|and|or|AND|OR),? )?(?=[^ ])")
_COLON = regex(r": (?=\S)")
_INNER_CAPITAL = regex(r" (?:[A-Z]|(?<=: )|(?<=OR )|(?<=AND ))")
_TOKEN = regex(r"\S+")
_FIRST_WORD = regex(r"[^\W_]+(?:[-'][^\W_]+)*")
_CAPITALISED = regex(r"[A-Z][a-z]+(?:[-/][^\W_]+)*[,:;.]?")
# One semicolon in a sentence of so few words parts two items, not two clauses.
_TERSE_PAIR = 6
_OPENERS_AS_WRITTEN = frozenset(word.capitalize() for word in OPENERS)
_ABBREVIATION_TAIL = regex(r"/.*|-[0-9]$|,$")
_QUANTITY = regex(r".*(?:[0-9%)]|/[a-zA-Z]{1,3})")


def mask_brackets(text: str) -> str:
    """`text` with what is inside brackets blotted out, so that nothing is cut there. A lone bracket hides nothing."""
    if "(" not in text and "[" not in text:
        return text
    opened: list[int] = []
    pairs: list[tuple[int, int]] = []
    for bracket in _BRACKET.finditer(text):
        if bracket[0] in "([":
            opened.append(bracket.end())
        elif opened:
            start = opened.pop()
            while pairs and pairs[-1][0] >= start:
                pairs.pop()
            pairs.append((start, bracket.start()))
    masked = []
    position = 0
    for start, end in pairs:
        if text[end - 1] == "." and text[max(0, start - 3) : start - 1] == ". ":
            end -= 1  # A whole sentence in brackets keeps its stop.
        masked += [text[position:start], "_" * (end - start)]
        position = end
    return "".join([*masked, text[position:]])


def sentence_starts(masked: str) -> Iterator[int]:
    """Where each sentence after the first begins. A sentence in brackets stays with the one it remarks on."""
    for stop in _STOP.finditer(masked):
        before = masked[max(0, stop.start() - 20) : stop.start()].rpartition(" ")[2]
        after = _FIRST_WORD.match(masked, stop.end(), stop.end() + 30)
        if after and _ends_sentence(before, after[0]):
            yield stop.end()


def _ends_sentence(before: str, after: str) -> bool:
    if after.islower() or before.lower() in ABBREVIATIONS:
        return False
    if after[0].isdigit():
        return len(before) > 4 or before[-1:].isdigit()  # Not "No. 5" or "max. 3 days".
    if (len(before) == 1 and before.isalpha()) or ("." in before and before.replace(".", "").isalpha()):
        return after.lower() in OPENERS  # "Hepatitis B. No HIV", but "E. Coli" and "i.v. Cisplatin".
    return True


def semicolon_list(masked: str, *, cancer_layout: bool) -> tuple[int, list[int]] | None:
    """Where the first item of "lead-in: a; b; c" begins (0 without a lead-in), and where the others do."""
    starts = [semicolon.end() for semicolon in _SEMICOLON.finditer(masked)]
    if not starts:
        return None
    colon = _COLON.search(masked, 0, starts[0])
    # In "Age: 18; Sex: any" each colon belongs to its own item.
    if colon and not _COLON.search(masked, starts[0]):
        return colon.end(), starts
    if all(masked[start : start + 20].partition(" ")[0] in _OPENERS_AS_WRITTEN for start in starts):
        return 0, starts
    if cancer_layout:
        return None
    reaches_over = cues.REACHES_ON.search(masked, 0, starts[0]) or cues.SHUTS_OUT.search(masked, starts[-1])
    is_list = len(starts) > 1 or masked[starts[0] : starts[0] + 2].istitle() or masked.count(" ") <= _TERSE_PAIR
    return (0, starts) if is_list and not reaches_over else None


def run_on_starts(masked: str, *, cancer_layout: bool) -> Iterator[int]:
    """Where criteria begin in a list that lost its line breaks, going by capitals in the middle of a sentence.

    The cancer layout has capitals for little else, so there any word can begin one. Elsewhere only usual openers do.
    """
    if not _INNER_CAPITAL.search(masked):
        return
    tokens = list(_TOKEN.finditer(masked))
    words = [token[0] for token in tokens] + [""]
    start = 0
    for index in range(1, len(tokens)):
        word = words[index]
        if words[index - 1].endswith(":"):
            lead_in = " ".join(words[max(start, index - 8) : index])
            begins = cancer_layout and not word.islower() and bool(cues.OPENS_LIST.search(lead_in))
        elif word.islower():
            continue
        elif cancer_layout:
            begins = _begins_in_cancer_layout(words, index, index - start)
        else:
            begins = index - start > 1 and _is_opener(word, words[index + 1]) and _can_close(words[index - 1])
            begins = begins and not _CAPITALISED.fullmatch(words[index - 1])
        if begins:
            start = index
            yield tokens[index].start()


def _is_opener(word: str, following: str) -> bool:
    return word.istitle() and word.lower() in OPENERS and not following.istitle()


def _can_close(word: str) -> bool:
    lower = word.lower()
    return word == "A" or not (lower in DANGLING or lower in MODIFIERS or word.endswith((",", '"', "-", "/")))


def _begins_in_cancer_layout(words: list[str], index: int, length: int) -> bool:
    before, word, following = words[index - 1 : index + 2]
    if before in ("OR", "AND", "AND/OR"):
        return length > 1 and (
            bool(_CAPITALISED.fullmatch(word)) or following in PREDICATES or word in OPENING_ABBREVIATIONS
        )
    if word in ("No", "Not", "Must", "See", "At", "Fertile", "If", "Patients"):
        return before.lower() not in ("or", "and") and not before.endswith(",")
    closes = before.lower() in CLOSERS and (before.islower() or length > 1)
    if not closes and not _can_close(before) and not (before in ("phase", "type") and _is_opener(word, following)):
        return False
    after_name = length > 1 and bool(_CAPITALISED.fullmatch(before)) and not closes
    if _CAPITALISED.fullmatch(word):
        lower = word.lower().rstrip(",:;.")
        if lower in NAMES or lower.partition("-")[0] in NAMES:
            return closes and before not in ("over", "normal") and len(lower) > 2
        if after_name or (length == 1 and before.lower() in NAMES):
            return _is_opener(word, following) or (before.lower() not in NAMES and following.islower())
        return not (length == 1 and before.lower() in OPENERS)
    if _ABBREVIATION_TAIL.sub("", word) in OPENING_ABBREVIATIONS:
        return length > 1 and (closes or following in PREDICATES or bool(_QUANTITY.fullmatch(before)))
    if word in ("OR", "AND", "AND/OR", "ULN") or not word[0].isupper():
        return False
    return closes and (
        following in PREDICATES
        or before.lower() in ("specified", "allowed", "required", "eligible", "characteristics", "uln")
    )
