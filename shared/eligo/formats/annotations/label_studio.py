"""Label Studio: its full export, with a task for each text, and its short one, which is flat."""

from typing import Any

import msgspec

from eligo.core.errors import InputError

Json = dict[str, Any]


class _Result(msgspec.Struct, frozen=True):
    type: str = "labels"
    id: str | int = ""
    value: Json = {}
    from_id: str | int = ""
    to_id: str | int = ""
    direction: str = "right"
    labels: list[str] | None = None


class _Annotation(msgspec.Struct, frozen=True):
    result: list[_Result] = []
    was_cancelled: bool = False
    ground_truth: bool = False


class _Task(msgspec.Struct, frozen=True):
    data: Json
    id: str | int | float | None = None
    annotations: list[_Annotation] = []
    # An export gives only the ids of the predictions that stand beside annotations.
    predictions: list[_Annotation | int] = []


def is_task(record: Json) -> bool:
    return isinstance(record.get("data"), dict) and (
        "annotations" in record or "predictions" in record or record.keys() <= {"id", "data", "meta"}
    )


def from_task(record: Json) -> Json:
    """People's annotation is taken, and a model's only where there is none. An id among the data is the trial's."""
    task = msgspec.convert(record, _Task)
    done = [annotation for annotation in task.annotations if not annotation.was_cancelled]
    if task.annotations and not done:
        raise InputError("the annotator skipped this task.")
    versions = done or [prediction for prediction in task.predictions if isinstance(prediction, _Annotation)]
    results = max(versions, key=lambda version: version.ground_truth).result if versions else []
    entities: dict[object, Json] = {}
    for number, result in enumerate(results):
        if "start" in result.value and result.value.get("labels"):
            # The export writes a line end in a mention as \n.
            quoted = str(result.value.get("text") or "").replace("\\n", "\n")
            entities[result.id or number] = {**result.value, "id": result.id, "text": quoted}
    relations = [
        {"type": type, "source": str(ends[0]), "target": str(ends[1])}
        for result in results
        if result.type == "relation"
        for ends in [(result.to_id, result.from_id) if result.direction == "left" else (result.from_id, result.to_id)]
        for type in result.labels or ["Related"]
    ]
    several = [f"the task has {len(versions)} sets of annotations, and only the ground truth or the first is read."]
    return {
        **task.data,
        "spare_id": task.id,
        "entities": list(entities.values()),
        "relations": relations,
        "remarks": several if len(versions) > 1 else [],
    }


def is_short_task(record: Json) -> bool:
    return "annotation_id" in record or any(map(_holds_regions, record.values()))


def from_short_task(record: Json) -> Json:
    """The regions stand under the name that the project gave its labels."""
    regions = [region for value in record.values() if _holds_regions(value) for region in value]
    data = {key: value for key, value in record.items() if key != "id" and not _holds_regions(value)}
    return from_task(
        {"id": record.get("id"), "data": data, "annotations": [{"result": [{"value": r} for r in regions]}]}
    )


def _holds_regions(value: Any) -> bool:
    return isinstance(value, list) and any(
        isinstance(item, dict) and {"start", "labels"} <= item.keys() for item in value[:1]
    )
