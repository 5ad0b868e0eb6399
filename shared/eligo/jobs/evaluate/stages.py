"""One step does it all: documents are paired across whole files, and thousands are scored in seconds."""

from eligo.evaluation.evaluating import evaluate
from eligo.evaluation.options import EvaluationOptions
from eligo.evaluation.report import encode
from eligo.jobs.contract import Context, Outcome, Payload


def start(context: Context, options: EvaluationOptions, payload: Payload) -> Outcome:
    report = evaluate(
        context.documents("gold"),
        context.documents("predicted"),
        options,
        baseline=context.documents("baseline") if context.has("baseline") else None,
        progress=context.progress,
    )
    notices = report.documents.notices
    summary = {
        "protocol": report.protocol,
        "documents": report.documents.scored,
        "errors": sum(notice.problem == "unreadable" for notice in notices),
        "notices": len(notices),
        "strict_f1": report.strict.f1,
        "relaxed_f1": report.relaxed.f1,
    }
    if report.review:
        summary["reviewed"] = report.review.reviewed
    return Outcome(output=encode(report), summary=summary)
