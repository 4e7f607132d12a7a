"""Networks for a single run, as on the slides. The tests hold the fast, batched version to these.

`layers` has a matrix for each layer, with a row for each unit and the bias first.
"""

from collections.abc import Callable, Iterator

import numpy as np

from lfd_desktop.core.arrays import Floats

Function = Callable[[Floats], Floats]
Step = Callable[[Floats, dict[str, Floats], int], Floats]


def forward(layers: list[Floats], z_n: Floats, theta: Function = np.tanh) -> list[Floats]:
    """Each layer's x, then the output's signal."""
    x = [z_n]
    for w in layers[:-1]:
        x.append(np.r_[1, theta(w @ x[-1])])
    return [*x, layers[-1] @ x[-1]]


def backward(
    layers: list[Floats], x: list[Floats], delta: Floats, slope: Function = lambda x: 1 - x**2
) -> list[Floats]:
    """Each layer's ∂e/∂W, from the output's δ."""
    gradients: list[Floats] = []
    for i in reversed(range(len(layers))):
        gradients.insert(0, np.outer(delta, x[i]))
        back = layers[i].T @ delta
        delta = (slope(x[i]) * back)[1:]
    return gradients


def train_network(
    layers: list[Floats], z: Floats, y: Floats, step: Step, eta: float = 0.1, batch: int = 1, lam: float = 0
) -> Iterator[list[Floats]]:
    """With tanh units and e = (s − y)²."""
    n, t = len(y), 0
    memory: list[dict[str, Floats]] = [{} for _ in layers]
    while True:
        each = []
        for k in range(t * batch, (t + 1) * batch):
            x = forward(layers, z[k % n])
            delta = 2 * (x[-1] - y[k % n])
            each.append(backward(layers, x, delta))
        t += 1
        for i, w in enumerate(layers):
            g = np.mean([of[i] for of in each], axis=0)
            g += 2 * lam / n * w
            layers[i] = w - eta * step(g, memory[i], t)
        yield list(layers)


def plain_step(g: Floats, memory: dict[str, Floats], t: int) -> Floats:
    """Straight downhill."""
    return g


def momentum_step(g: Floats, memory: dict[str, Floats], t: int) -> Floats:
    """Keep nine tenths of the last step."""
    memory["v"] = 0.9 * memory.get("v", 0) + g
    return memory["v"]


def adam_step(g: Floats, memory: dict[str, Floats], t: int) -> Floats:
    """The mean gradient over its usual size."""
    m = 0.9 * memory.get("m", 0) + 0.1 * g
    v = 0.999 * memory.get("v", 0) + 0.001 * g**2
    memory.update(m=m, v=v)
    size = np.sqrt(v / (1 - 0.999**t))
    return m / (1 - 0.9**t) / (size + 1e-8)
