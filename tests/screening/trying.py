"""A trial whose forms are stated, tried on one patient. See `tests.cohort.cdm.trial` for the marks."""

import io
from datetime import date, timedelta

from eligo.screening.choices import ScreeningChoices
from eligo.screening.patients.reading import read_patients
from eligo.screening.screener import Screener
from tests.cohort.cdm import criteria, trial

ON = date(2024, 6, 15)
HEADER = "patient,name,value,unit,date,end,low,high,system,code"


def ago(days):
    return (ON - timedelta(days)).isoformat()


def fact(name, value="", unit="", days=None, until=None, low="", high="", system="", code=""):
    dates = ("" if each is None else ago(each) for each in (days, until))
    return ",".join(f'"{cell}"' for cell in (name, value, unit, *dates, low, high, system, code))


def patients_of(text, **options):
    return read_patients([io.BytesIO(text.encode())], **options)


def results(documents, patients, linker=None, **choices):
    screener = Screener(documents, patients, ScreeningChoices(on=ON, **choices), linker)
    return [result for group in screener.groups() for result in group.results]


def tried(document, *facts, **choices):
    rows = [f"p,{row}" for row in (fact("shoe size", 40), *facts)]
    (result,) = results([document], patients_of("\n".join([HEADER, *rows])), **choices)
    return result


def required(line):
    return trial(criteria([line]))


def barred(line):
    return trial(criteria([], [line]))
