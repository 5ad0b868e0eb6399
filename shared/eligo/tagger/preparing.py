"""A model file in the form that loads soonest, which holds only for one runtime on one kind of processor."""

import hashlib
import platform
import shutil
from contextlib import suppress
from pathlib import Path

import onnxruntime

from eligo.core.errors import EligoError
from eligo.tagger.archive import read_archive
from eligo.tagger.hint_rows import write_hint_rows
from eligo.tagger.tagger import open_session

# Raise it with any change in what a prepared folder holds.
_LAYOUT = 3


def runtime_key() -> str:
    """Differs between machines that must not share what `prepare` makes."""
    processor = [platform.node()]
    with suppress(OSError), Path("/proc/cpuinfo").open() as lines:
        processor = next(([line] for line in lines if line.startswith(("flags", "Features"))), processor)
    key = [_LAYOUT, onnxruntime.__version__, platform.machine(), *processor]
    return hashlib.sha256(repr(key).encode()).hexdigest()[:12]


def prepare(model: Path, folder: Path) -> None:
    """Unpack it and optimize its graphs. Their weights go into files that processes map, and so share."""
    shutil.unpack_archive(model, folder, "zip")
    write_hint_rows(read_archive(model).hint_words, folder)
    for graph in list(folder.glob("*.onnx")):
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = options.inter_op_num_threads = 1
        options.log_severity_level = 4  # It would warn that the result is for this processor.
        options.optimized_model_filepath = str(graph)
        options.add_session_config_entry("session.optimized_model_external_initializers_file_name", f"{graph.stem}.bin")
        options.add_session_config_entry("session.save_external_prepacked_constant_initializers", "1")
        try:
            onnxruntime.InferenceSession(graph.read_bytes(), options, providers=["CPUExecutionProvider"])
            open_session(graph)  # Was it written whole?
        except Exception as error:  # The runtime's errors have no common base.
            raise EligoError(f"{graph.name} could not be prepared: {error}") from None
