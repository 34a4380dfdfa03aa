"""Writes the net that `companion bench` compares with: plain convolutions, as much arithmetic as YOLOv8n does."""

import numpy as np
import onnx
from onnx import TensorProto, helper, numpy_helper

from vision.read.nets import WEIGHTS

SIDE = 640
# Channels and stride of each 3 x 3 layer. They narrow the picture as YOLOv8n does, and add up to 8.7 GFLOP.
LAYERS = [(16, 2), (32, 2), *[(32, 1)] * 2, (64, 2), *[(64, 1)] * 7, (128, 2), *[(128, 1)] * 5, (256, 2)]
LAYERS += [(256, 1), (256, 1), (48, 1)]


def write() -> float:
    """Returns its GFLOP. The weights are filled in when it is loaded, so the file is tiny."""
    make = helper.make_node
    nodes = [
        make("Transpose", ["image"], ["planes"], perm=[0, 3, 1, 2]),
        make("Cast", ["planes"], ["0"], to=TensorProto.FLOAT),
    ]
    inputs, side, flop = 4, SIDE, 0
    for n, (outputs, stride) in enumerate(LAYERS):
        shape = numpy_helper.from_array(np.array([outputs, inputs, 3, 3]))
        weight = numpy_helper.from_array(np.array([1 / 9 / inputs], np.float32))
        nodes += [
            make("Constant", [], [f"shape{n}"], value=shape),
            make("ConstantOfShape", [f"shape{n}"], [f"weights{n}"], value=weight),
            make("Conv", [f"{n}", f"weights{n}"], [f"sum{n}"], strides=[stride] * 2, pads=[1] * 4),
            make("Relu", [f"sum{n}"], [f"{n + 1}"]),
        ]
        side //= stride
        inputs, flop = outputs, flop + 2 * 9 * inputs * outputs * side**2
    image = helper.make_tensor_value_info("image", TensorProto.UINT8, [1, SIDE, SIDE, 4])
    result = helper.make_tensor_value_info(f"{len(LAYERS)}", TensorProto.FLOAT, [1, inputs, side, side])
    graph = helper.make_graph(nodes, "baseline", [image], [result])
    onnx.save(
        helper.make_model(graph, ir_version=9, opset_imports=[helper.make_opsetid("", 17)]), WEIGHTS / "baseline.onnx"
    )
    return flop / 1e9


if __name__ == "__main__":
    print(f"{write():.2f} GFLOP")
