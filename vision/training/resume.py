"""Loads a net from `vision/weights`, so that training goes on from what is shipped and no checkpoint need be kept."""

import copy
from collections.abc import Iterator, Mapping
from pathlib import Path

import onnx
import torch
from torch import Tensor, nn

from vision.scene import Array
from vision.training.models import Net


def _tensors(graph: onnx.GraphProto) -> dict[str, Tensor]:
    """By name, in floating point."""
    tensors = {each.name: torch.tensor(onnx.numpy_helper.to_array(each)).float() for each in graph.initializer}
    for node in graph.node:
        if node.op_type == "DequantizeLinear" and node.input[0] in tensors:
            whole, scale, zero = (tensors[name] for name in node.input)
            axis = next((attribute.i for attribute in node.attribute if attribute.name == "axis"), 0)
            tensors[node.output[0]] = ((whole.movedim(axis, -1) - zero) * scale).movedim(-1, axis)
    return tensors


def _weights(graph: onnx.GraphProto, tensors: dict[str, Tensor]) -> Iterator[list[Tensor]]:
    """Each layer's, and its bias if it has one, in the order of the net."""
    for node in graph.node:
        if node.op_type in ("Conv", "Gemm"):
            yield [tensors[name] for name in node.input[1:]]
        elif node.op_type == "MatMul":
            yield [tensors[node.input[1]].T]


def _unfold(norm: nn.BatchNorm2d, bias: Tensor) -> None:
    """Export folds each norm into its convolution. From the next batch, this one is set to add the bias and no more."""

    def measure(_: nn.Module, inputs: tuple[Tensor]) -> None:
        variance, mean = torch.var_mean(inputs[0], (0, 2, 3))
        state = {"running_mean": mean, "running_var": variance, "weight": (variance + norm.eps).sqrt()}
        norm.load_state_dict(state | {"bias": mean + bias}, strict=False)
        hook.remove()

    hook = norm.register_forward_pre_hook(measure)


def resume(net: Net, weights: Path, pictures: Array) -> None:
    """`pictures` are like those it will see."""
    graph = onnx.load(weights).graph
    tensors = _tensors(graph)
    net.load_state_dict({key: tensors[key] for key in net.state_dict() if "verdict.1" in key and key in tensors}, False)
    layers = [layer for layer in net.modules() if isinstance(layer, nn.Conv2d | nn.Linear)]
    norms = (layer for layer in net.modules() if isinstance(layer, nn.BatchNorm2d))
    for layer, (weight, *bias) in zip(layers, _weights(graph, tensors), strict=True):
        layer.weight.data.copy_(weight[:, : layer.weight.shape[1]])  # without the channel that export adds
        if layer.bias is not None:
            layer.bias.data.copy_(*bias)
        elif bias:
            _unfold(next(norms), *bias)
    with torch.no_grad():
        net.eval()(net.fed(pictures))
    net.train()


def blend(net: Net, shares: Mapping[Path, float], pictures: Array) -> None:
    """The mean of nets that went on from one another keeps much of what each does best."""
    states = {}
    for weights in shares:
        resume(net, weights, pictures)
        states[weights] = copy.deepcopy(net.state_dict())
    mean = {key: sum(share * states[weights][key] for weights, share in shares.items()) for key in net.state_dict()}
    net.load_state_dict(mean)
