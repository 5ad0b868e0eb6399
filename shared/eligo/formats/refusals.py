"""The formats that are recognized and not read, each with what to do instead."""

import re

from eligo.core.errors import InputError

FHIR = (
    "a FHIR resource, whose criteria are not read. Give the criteria as text. "
    "Patients in FHIR go to eligo screen --patients"
)
_TEXT_START = rb"(?:\xef\xbb\xbf)?\s*"
_UNREADABLE = {
    rb"\{\\rtf": "an RTF document. Save it as .docx or plain text",
    rb"\xd0\xcf\x11\xe0": "an old or password-protected Office file. Save it as .docx, .xlsx, CSV UTF-8 or text",
    _TEXT_START + rb"(?i:<(?:!doctype html|html))": "a web page. Download the trial as JSON",
    rb"(?s:.{257}ustar[\0 ])": "a tar archive. Unpack it and give the folder",
    rb"BZh\d1AY|\xfd7zXZ|7z\xbc\xaf|Rar!\x1a|\x28\xb5\x2f\xfd": "neither zip nor gzip. Unpack it first",
    rb"\x89PNG|\xff\xd8\xff|GIF8[79]a": "an image, not text",
    rb"ARROW1|FEA1": "an Arrow (Feather) file. Save it as Parquet or CSV",
    _TEXT_START + rb"#FORMAT=WebAnno TSV": "WebAnno TSV. Export from INCEpTION as brat or as CoNLL 2002 instead",
    rb"(?s:.{0,200}<xmi:XMI\b)": "UIMA CAS XMI. Export from INCEpTION as brat or as CoNLL 2002 instead",
    _TEXT_START + rb'\[?\s*\{\s*"resourceType"\s*:\s*"Group"': (
        "a FHIR Group, whose coded characteristics are not read. Give the criteria as text"
    ),
    _TEXT_START + rb'\[?\s*\{\s*"resourceType"|(?s:.{0,200}xmlns="http://hl7.org/fhir")': FHIR,
    _TEXT_START + rb'(?:[^\n]{0,200}\n\s*)?```(?:(?i:[ct]sv|jsonl?)\s|\s*(?:[\[{|]|[\w"]+[,;\t][\w"]))': (
        "a table or JSON inside a Markdown code fence. Remove the ``` lines, and whatever stands outside them"
    ),
}


def refuse_unreadable(name: str, start: bytes) -> None:
    for signature, what in _UNREADABLE.items():
        if re.match(signature, start):
            raise InputError(f"{name}: is {what}.")
