"""A model file in the form that loads soonest, which holds only for one runtime on one kind of processor."""

import hashlib
import platform
import shutil
from contextlib import suppress
from pathlib import Path

import onnxruntime

from eligo.core.errors import EligoError


def runtime_key() -> str:
    """Differs between machines that must not share what `prepare` makes."""
    processor = [platform.node()]
    with suppress(OSError), Path("/proc/cpuinfo").open() as lines:
        processor = next(([line] for line in lines if line.startswith(("flags", "Features"))), processor)
    return hashlib.sha256(repr([onnxruntime.__version__, platform.machine(), *processor]).encode()).hexdigest()[:12]


def prepare(model: Path, folder: Path) -> None:
    """Unpack it and optimize its graphs. Their weights go into files that processes map, and so share."""
    shutil.unpack_archive(model, folder, "zip")
    for graph in list(folder.glob("*.onnx")):
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = options.inter_op_num_threads = 1
        options.log_severity_level = 4  # It would warn that the result is for this processor.
        options.optimized_model_filepath = str(graph)
        options.add_session_config_entry("session.optimized_model_external_initializers_file_name", f"{graph.stem}.bin")
        try:
            onnxruntime.InferenceSession(graph.read_bytes(), options, providers=["CPUExecutionProvider"])
            options.optimized_model_filepath = ""
            onnxruntime.InferenceSession(graph, options, providers=["CPUExecutionProvider"])  # Was it written whole?
        except Exception as error:  # The runtime's errors have no common base.
            raise EligoError(f"{graph.name} could not be prepared: {error}") from None
