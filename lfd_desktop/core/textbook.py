"""Each algorithm for a single run, as on its slide. The tests hold the fast, batched versions to these.

z has a row Φ(xₙ) for each point, and y the labels. A learner starts from w = 0 and yields w after each update.
"""

from collections.abc import Callable, Iterator

import numpy as np

from lfd_desktop.core.arrays import Floats

# Linear models


def pla(z: Floats, y: Floats) -> Iterator[Floats]:
    """Go round the points, and correct each mistake."""
    w = np.zeros(z.shape[1])
    while (y * (z @ w) <= 0).any():
        for z_n, y_n in zip(z, y, strict=True):
            if y_n * (w @ z_n) <= 0:
                w = w + y_n * z_n
                yield w


def pocket(z: Floats, y: Floats) -> Iterator[Floats]:
    """Run PLA, and keep the best w so far."""
    best, fewest = np.zeros(z.shape[1]), len(y)
    for w in pla(z, y):
        mistakes = int(np.sum(y * (z @ w) <= 0))
        if mistakes < fewest:
            best, fewest = w, mistakes
        yield best


def logistic_gradient(w: Floats, z: Floats, y: Floats) -> Floats:
    """Of the mean of ln(1 + exp(−y·wᵀz))."""
    pull = y / (1 + np.exp(y * (z @ w)))
    return -pull @ z / len(y)


def squared_gradient(w: Floats, z: Floats, y: Floats) -> Floats:
    """Of the mean of (wᵀz − y)²."""
    return 2 * (z @ w - y) @ z / len(y)


Gradient = Callable[[Floats, Floats, Floats], Floats]


def gradient_descent(
    z: Floats, y: Floats, gradient: Gradient = logistic_gradient, eta: float = 0.1, lam: float = 0
) -> Iterator[Floats]:
    """Step downhill on E_aug = E_in + (λ/N)·wᵀw."""
    w, n = np.zeros(z.shape[1]), len(y)
    while True:
        decay = 2 * lam / n * w
        w = w - eta * (gradient(w, z, y) + decay)
        yield w


def sgd(
    z: Floats, y: Floats, gradient: Gradient = logistic_gradient, eta: float = 0.1, lam: float = 0
) -> Iterator[Floats]:
    """Step downhill as one point sees it."""
    w, n = np.zeros(z.shape[1]), len(y)
    while True:
        for i in range(n):
            slope = gradient(w, z[[i]], y[[i]])
            w = w - eta * (slope + 2 * lam / n * w)
            yield w


def linear_regression(z: Floats, y: Floats, lam: float = 0) -> Iterator[Floats]:
    """One step: w = (ZᵀZ + λI)⁻¹Zᵀy."""
    identity = np.eye(z.shape[1])
    yield np.linalg.pinv(z.T @ z + lam * identity) @ z.T @ y


def newton(z: Floats, y: Floats, lam: float = 0) -> Iterator[Floats]:
    """Logistic regression by w ← w − H⁻¹∇E_aug."""
    w, n = np.zeros(z.shape[1]), len(y)
    while True:
        p = 1 / (1 + np.exp(-z @ w))
        curvature = z.T * (p * (1 - p)) @ z
        h = (curvature + 2 * lam * np.eye(len(w))) / n
        slope = logistic_gradient(w, z, y)
        w = w - np.linalg.solve(h, slope + 2 * lam / n * w)
        yield w


# Neighbours and votes


def nearest_neighbours(x: Floats, y: Floats, at: Floats, k: int = 1) -> float:
    """The mean y of the k points nearest to “at”."""
    distances = np.linalg.norm(x - at, axis=1)
    order = np.argsort(distances, kind="stable")
    return float(np.mean(y[order[:k]]))


Classifier = Callable[[Floats], float]


def bagging(
    x: Floats, y: Floats, learn: Callable[[Floats, Floats], Classifier], members: int, rng: np.random.Generator
) -> Iterator[Classifier]:
    """Learn each member from N draws with replacement."""
    n = len(y)
    for _ in range(members):
        rows = (rng.random(n) * n).astype(int)
        yield learn(x[rows], y[rows])


def vote(members: list[Classifier], alphas: Floats, at: Floats) -> float:
    """G(x) = sign Σ α·g(x). A tie gives 0."""
    signs = [np.sign(g(at)) for g in members]
    return float(np.sign(alphas @ signs))


# Margins and kernels. k is the kernel matrix, with k[m, n] = K(xₘ, xₙ).


def hinge_gradient(w: Floats, z: Floats, y: Floats) -> Floats:
    """Of the mean of max(0, 1 − y·wᵀz)."""
    return -(y * (y * (z @ w) < 1)) @ z / len(y)


def smo(k: Floats, y: Floats, c: float = 1) -> Iterator[Floats]:
    """Raise Σα − ½‖w‖², two α at a time. Here β = y·α."""
    beta = np.zeros(len(y))
    low, high = np.minimum(c * y, 0), np.maximum(c * y, 0)
    while True:
        e = y - k @ beta
        i = np.argmax(np.where(beta < high, e, -np.inf))
        apart = (e[i] - e).clip(0) * (beta > low)
        if apart.max() <= 0.001:
            return
        eta = (k[i, i] + k.diagonal() - 2 * k[i]).clip(1e-15)
        j = np.argmax(apart**2 / eta)
        room = min(high[i] - beta[i], beta[j] - low[j])
        delta = min(apart[j] / eta[j], room)
        beta[i] += delta
        beta[j] -= delta
        yield y * beta


def kernel_ridge(k: Floats, y: Floats, lam: float = 0) -> Floats:
    """β = (K + λI)⁻¹y."""
    return np.linalg.pinv(k + lam * np.eye(len(y))) @ y


def lloyd(x: Floats, centres: Floats) -> Iterator[Floats]:
    """Move each centre to the mean of the points nearest to it."""
    while True:
        distances = np.linalg.norm(x[:, None] - centres, axis=2)
        nearest = distances.argmin(axis=1)
        means = [x[nearest == k].mean(axis=0) for k in range(len(centres))]
        if np.allclose(means, centres):
            return
        centres = np.array(means)
        yield centres


def bumps(x: Floats, centres: Floats, gamma: float = 1) -> Floats:
    """z: a constant, and exp(−γ‖x − μ‖²) for each centre μ."""
    distances = np.linalg.norm(x[:, None] - centres, axis=2)
    return np.c_[np.ones(len(x)), np.exp(-gamma * distances**2)]


# Networks. `layers` has a matrix for each layer, with a row for each unit and the bias first.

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


# Stumps, boosting and trees


def thresholds(x: Floats) -> Iterator[tuple[int, float]]:
    """Each input i, with each midpoint θ of its values."""
    for i in range(x.shape[1]):
        values = np.unique(x[:, i])
        for theta in (values[:-1] + values[1:]) / 2:
            yield i, theta


def decision_stump(x: Floats, y: Floats, u: Floats) -> Classifier:
    """The s·sign(xᵢ − θ) whose mistakes weigh least."""

    def error(i: int, theta: float, s: int) -> float:
        wrong = s * np.sign(x[:, i] - theta) != y
        return round(u[wrong].sum() / u.sum(), 12)

    places = [(0, -np.inf), *thresholds(x)]
    stumps = [(*at, s) for at in places for s in (1, -1)]
    i, theta, s = min(stumps, key=lambda h: error(*h))
    return lambda at: s if at[i] > theta else -s


def adaboost(x: Floats, y: Floats) -> Iterator[tuple[float, Classifier]]:
    """Yield α and g of each round. G = sign Σ α·g."""
    u = np.ones(len(y)) / len(y)
    while True:
        g = decision_stump(x, y, u)
        says = np.array([g(x_n) for x_n in x])
        epsilon = u[says != y].sum() / u.sum()
        if epsilon == 0:
            yield 1, g  # it needs no others
        if epsilon == 0 or epsilon > 0.5 - 1e-12:
            return
        alpha = np.log((1 - epsilon) / epsilon) / 2
        u = u * np.exp(-alpha * y * says)
        yield alpha, g


def decision_tree(x: Floats, y: Floats, depth: float = np.inf) -> Classifier:
    """A leaf gives its mean y: to classify, take the sign."""

    def impurity(i: int, theta: float) -> float:
        """For labels ±1, the variance is twice Gini."""
        sides = y[x[:, i] <= theta], y[x[:, i] > theta]
        return round(sum(len(s) * s.var() for s in sides), 9)

    places = list(thresholds(x))
    if depth == 0 or np.ptp(y) == 0 or not places:
        return lambda at: y.mean()
    i, theta = min(places, key=lambda at: impurity(*at))
    low = x[:, i] <= theta
    left = decision_tree(x[low], y[low], depth - 1)
    right = decision_tree(x[~low], y[~low], depth - 1)
    return lambda at: left(at) if at[i] <= theta else right(at)
