"""The neural model that gives a criterion its entities, relations and categories.

The libraries that call home by default are imported from this package alone, and read their switches as they load.
"""

import os
import sys

os.environ.update(
    ORT_DISABLE_TELEMETRY="1",
    HF_HUB_DISABLE_TELEMETRY="1",
    HF_XET_TELEMETRY_ENABLED="false",
    # Given a model without safetensors, transformers would ask a web service to convert it.
    DISABLE_SAFETENSORS_CONVERSION="1",
)

if "onnxruntime" in sys.modules:
    # The calling program loaded it first. This stops the events about Eligo's models, though not the first one.
    sys.modules["onnxruntime"].disable_telemetry_events()
