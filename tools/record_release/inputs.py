"""Made-up trials, labels, vocabularies and a random encoder, each as small as will do."""

import io
import json
import re
import tempfile
import zipfile
from itertools import product
from pathlib import Path

TRIALS = [
    {
        "id": "diabetes",
        "text": "Inclusion Criteria:\n* Age 18 years or older\n* Diabetes mellitus\n* Hemoglobin >= 9 g/dL\n"
        "Exclusion Criteria:\n* Stroke within 6 months\n* Asthma\n* Epilepsy or anemia\n* Warfarin\n* Gout",
    },
    {
        "id": "asthma",
        "text": "Inclusion Criteria:\n* Asthma\n* Hemoglobin between 10 and 15 g/dL\n"
        "Exclusion Criteria:\n* Epilepsy\n* Metformin within 30 days",
    },
    {"id": "blank", "text": ""},
]
# The ids are invented, but for the visit's and the unit's.
CONCEPTS = {
    "Condition": {101: "Diabetes mellitus", 102: "Stroke", 103: "Asthma", 104: "Epilepsy", 105: "Anemia", 106: "Gout"},
    "Drug": {201: "warfarin", 202: "metformin", 203: "apixaban"},
    "Measurement": {301: "Hemoglobin"},
    "Visit": {9202: "Outpatient Visit"},
    "Unit": {8713: "g/dL"},
}
OVERRIDES = b"trial,criterion,words,concept,threshold,role,window,rule\n"
OVERRIDES += b"diabetes,3,,,>= 11 g/dL,,,\ndiabetes,4,stroke,,,,1 year,\ndiabetes,8,,,,,,off\n"
CONCEPT_OVERRIDES = b"text,concept_id\nmetformin,203\n"

ILLNESSES = ("asthma", "epilepsy", "stroke", "anemia", "gout", "psoriasis")
TESTS = ("hemoglobin", "creatinine", "albumin")
DRUGS = ("warfarin", "metformin", "aspirin", "prednisone")
LABELLED = [
    *((f"{before} {illness}", "disease") for before, illness in product(("Known", "History of"), ILLNESSES)),
    *((f"{test} above {limit}", "lab") for test, limit in product(TESTS, (2, 5, 7, 9))),
    *((f"{before} {drug}", "drug") for before, drug in product(("Taking", "Use of", "On"), DRUGS)),
]
NEW_LINES = "Known arthritis\nbilirubin above 3\nTaking ibuprofen"


def labelled_table() -> bytes:
    rows = (f"t{number % 6},{text},{category}\n" for number, (text, category) in enumerate(LABELLED))
    return f"trial,text,categories\n{''.join(rows)}".encode()


def athena() -> bytes:
    header = "concept_id concept_name domain_id vocabulary_id concept_class_id standard_concept concept_code"
    rows = [[*header.split(), "invalid_reason"]]
    for domain, concepts in CONCEPTS.items():
        vocabulary = "UCUM" if domain == "Unit" else "Ours"
        rows += [[str(number), name, domain, vocabulary, "Class", "S", name, ""] for number, name in concepts.items()]
    return "".join("\t".join(row) + "\n" for row in rows).encode()


def umls() -> bytes:
    return _zip(
        {
            "MRCONSO.RRF": b"C9000001|ENG|P|L1|PF|S1|Y|A1||||OURS|PT|1|Asthma|0|N||\n",
            "MRSTY.RRF": b"C9000001|T047|A1|Disease or Syndrome|AT1||\n",
        }
    )


def entity_corpus() -> bytes:
    patterns = {"Condition": "|".join(ILLNESSES), "Measurement": "|".join(TESTS), "Value": r"above \d"}
    lines = []
    for number, (one, other, test) in enumerate(product(ILLNESSES, ILLNESSES[::2], TESTS)):
        text = f"{one} or {other}\n{test} above {number % 9 + 1}\nknown {one}"
        found = [(kind, match.span()) for kind, pattern in patterns.items() for match in re.finditer(pattern, text)]
        entities = [{"id": f"T{n}", "type": kind, "spans": [span]} for n, (kind, span) in enumerate(found, start=1)]
        relations = [{"type": "Has_value", "source": "T4", "target": "T5"}]
        lines.append(json.dumps({"id": f"t{number}", "text": text, "entities": entities, "relations": relations}))
    return "\n".join(lines).encode()


def tiny_encoder() -> bytes:
    import transformers

    transformers.set_seed(0)
    pieces = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", *ILLNESSES, *TESTS, "or", "above", "known", *"123456789"]
    sizes = {"hidden_size": 32, "intermediate_size": 64, "num_hidden_layers": 1, "num_attention_heads": 2}
    config = transformers.BertConfig(vocab_size=len(pieces), max_position_embeddings=48, **sizes)
    with tempfile.TemporaryDirectory() as folder:
        transformers.BertModel(config).save_pretrained(folder)
        Path(folder, "vocab.txt").write_text("\n".join(pieces))
        return _zip({file.name: file.read_bytes() for file in Path(folder).iterdir()})


def _zip(files: dict[str, bytes]) -> bytes:
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w") as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return packed.getvalue()
