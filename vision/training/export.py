"""Writes a trained net as an 8-bit ONNX file, which is a quarter of the size and nearly twice as quick."""

import copy
import tempfile
from collections.abc import Iterable
from pathlib import Path

import numpy as np
import onnx
import torch
from onnxruntime import quantization
from torch.nn import functional

from vision.read.nets import WEIGHTS
from vision.scene import Array
from vision.training.models import Net


class _Samples(quantization.CalibrationDataReader):
    def __init__(self, batches: Iterable[torch.Tensor]) -> None:
        self._batches = iter(batches)

    def get_next(self) -> dict[str, Array] | None:
        batch = next(self._batches, None)
        return None if batch is None else {"levels": batch.numpy()}


def _with_alpha(channels: torch.Tensor) -> torch.Tensor:
    return functional.pad(channels, (0, 0, 0, 0, 0, 1)).contiguous()


def _fed_bytes(graph: onnx.GraphProto, net: Net) -> None:
    """Takes pictures as OpenCV holds them. The runtime then needs no copy in floating point."""
    make = onnx.helper.make_node
    if net.zero:
        entry = next(node for node in graph.node if "levels" in node.input)
        graph.node.remove(entry)
        graph.node.insert(0, make("Transpose", ["image"], entry.output, perm=[0, 3, 1, 2]))
    else:
        graph.node.insert(0, make("Cast", ["planes"], ["levels"], to=onnx.TensorProto.FLOAT))
        graph.node.insert(0, make("Transpose", ["image"], ["planes"], perm=[0, 3, 1, 2]))
    graph.input[0].CopyFrom(onnx.helper.make_tensor_value_info("image", onnx.TensorProto.UINT8, ["n", "h", "w", 4]))
    graph.output[0].type.tensor_type.ClearField("shape")
    del graph.value_info[:]


def export(net: Net, name: str, pictures: Iterable[Array]) -> None:
    """`pictures` are batches like those it will see. They set each layer's range."""
    net = copy.deepcopy(net).eval()
    first = next(layer for layer in net.modules() if isinstance(layer, torch.nn.Conv2d))
    first.weight = torch.nn.Parameter(_with_alpha(first.weight))
    batches = [_with_alpha(net.fed(batch)) for batch in pictures]
    with tempfile.TemporaryDirectory() as folder:
        exact = Path(folder, "exact.onnx")
        rounded = Path(folder, "rounded.onnx")
        free = {0: "n"} if "reader" in name else {2: "h", 3: "w"}
        torch.onnx.export(
            net, (batches[0],), exact, input_names=["levels"], dynamic_axes={"levels": free}, dynamo=False
        )
        nodes = onnx.load(exact).graph.node
        weighted = [place for place, node in enumerate(nodes) if node.op_type in ("Conv", "Gemm")]
        # The last layer's outputs differ too much in range to share a scale.
        body = [node.name for node in nodes[weighted[0] : weighted[-1]] if node.op_type != "BatchNormalization"]
        levels = {"scale": np.array(net.step, np.float32), "zero_point": np.array(net.zero, np.uint8)}
        quantization.quantize_static(
            exact,
            rounded,
            _Samples(batches),
            nodes_to_quantize=body,
            activation_type=quantization.QuantType.QUInt8,
            per_channel=True,
            reduce_range=True,  # or sums overflow on x86
            extra_options={"TensorQuantOverrides": {"levels": [levels]} if net.zero else {}},
        )
        model = onnx.load(rounded)
    _fed_bytes(model.graph, net)
    onnx.save(model, WEIGHTS / f"{name}.onnx")
