"""Convert a checkpoint to OpenVINO's format. `openvino_runtime.converted` runs this in a process of its own."""

import gc
import json
import sys
from pathlib import Path

from inference.loading import load_model, load_tokenizer
from inference.openvino_runtime import import_openvino
from inference.storage import build_once

_AUTO_CLASSES = {
    "text-generation-with-past": "AutoModelForCausalLM",
    "text-classification": "AutoModelForSequenceClassification",
    "feature-extraction": "AutoModel",
}


def export(folder: Path, source: str, task: str, adapter: str | None, int8: bool, layer: int | None = None) -> None:
    openvino = import_openvino()
    exporter = import_openvino("optimum.exporters.openvino.convert")
    intel = import_openvino("optimum.intel")
    generates = task.startswith("text-generation")
    # A language model stays in its 16 bits: in 32 it would not fit in 8 GB.
    settings = {"dtype": "auto" if generates else "float32"} | ({"num_hidden_layers": layer} if layer else {})
    model = load_model(_AUTO_CLASSES[task], Path(source), Path(adapter) if adapter else None, **settings)
    exporter.export_from_model(
        model, folder, task=task, ov_config=intel.OVConfig(dtype="auto"), patch_16bit_model=model.dtype.itemsize == 2
    )
    del model
    gc.collect()  # the traced model has cycles, and holds gigabytes
    if int8:
        nncf = import_openvino("nncf")
        graph = openvino.Core().read_model(folder / "openvino_model.xml")
        openvino.save_model(nncf.compress_weights(graph), folder / "int8.xml", compress_to_fp16=False)
        del graph
        for suffix in (".xml", ".bin"):
            (folder / f"int8{suffix}").replace(folder / f"openvino_model{suffix}")
    if generates:  # constrained output needs the vocabulary
        exporter.export_tokenizer(load_tokenizer(Path(source)), folder, task=task)


def main() -> None:
    build_once(Path(sys.argv[1]), lambda partial: export(partial, **json.loads(sys.argv[2])))
