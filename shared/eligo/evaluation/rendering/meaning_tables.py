"""The report's tables on what criteria mean."""

from collections.abc import Iterator

from eligo.evaluation.rendering.tables import PRF, ReportTable, confusions, decimal, percent, score_rows
from eligo.evaluation.report import EvaluationReport, FormScores, MeaningScores
from eligo.evaluation.scores import share

_OUTCOMES = {
    "exact": "The same verdict for everyone",
    "safe": "Unknown for some, wrong for none",
    "admits": "Admits someone who fails",
    "turns_away": "Turns away someone who passes",
    "unread": "No form was predicted",
}


def meaning_tables(report: EvaluationReport, limit: int) -> Iterator[ReportTable]:
    if not (meaning := report.meaning):
        return
    yield _attributes(meaning)
    if meaning.roles and meaning.roles.accuracy != 1:
        yield confusions("Roles confused", "Gold role", meaning.roles.confusion)
    if meaning.forms:
        yield _forms(meaning.forms)
        yield _disagreements(meaning.forms, limit)


def _attributes(meaning: MeaningScores) -> ReportTable:
    named = {"Negation": meaning.negation, "Values": meaning.values, "Windows": meaning.windows}
    rows = score_rows((name, score) for name, score in (named | {"Concepts": meaning.concepts}).items() if score)
    note = "Roles, negation and concepts are scored on aligned entities."
    if roles := meaning.roles:
        rows = score_rows((f"Role: {name}", score) for name, score in roles.classes.items()) + rows
        note += f" Roles: accuracy {decimal(roles.accuracy)} over {roles.items:,}."
    return ReportTable("Meaning", ["", "Gold", "Predicted", *PRF], rows, note)


def _forms(forms: FormScores) -> ReportTable:
    total, trusted = sum(forms.outcomes.values()), sum(forms.trusted.values())
    rows = [
        [
            f"{outcome}: {_OUTCOMES[outcome]}",
            f"{count:,}",
            percent(share(count, total)),
            f"{forms.trusted.get(outcome, 0):,}",
            percent(share(forms.trusted.get(outcome, 0), trusted)),
        ]
        for outcome, count in forms.outcomes.items()
    ]
    note = "Each pair of forms is tried on made-up patients. Trusted predictions are those not marked for checking."
    return ReportTable("Forms", ["Outcome", "Criteria", "Share", "Trusted", "Share"], rows, note)


def _disagreements(forms: FormScores, limit: int) -> ReportTable:
    gravity = ["turns_away", "admits", "unread", "safe"]
    worst = sorted(forms.disagreements, key=lambda each: gravity.index(each.outcome))[:limit]
    rows = [
        [
            f"{each.document}\n{each.outcome}",
            f"{' '.join(each.text.split())}\n"
            f"gold: {'; '.join(each.reference)}\npredicted: {'; '.join(each.prediction)}",
        ]
        for each in worst
    ]
    left_out = len(forms.disagreements) - len(rows)
    return ReportTable("Forms that disagree", ["Document", "Criterion"], rows, words=(0, 1), left_out=left_out)
