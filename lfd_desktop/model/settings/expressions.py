"""Typed feature lists, read as arithmetic. The text is parsed into a tree and never compiled or run."""

import ast
import math
import unicodedata
import warnings
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np

from lfd_desktop.core.data.features import Function, Functions
from lfd_desktop.model.explain import text
from lfd_desktop.model.settings import limits
from lfd_desktop.model.settings.limits import Refusal

PATH = "model.features"
LONGEST, HIGHEST_POWER = 20_000, 100
FUNCTIONS: dict[str, Callable[..., Any]] = {
    "abs": np.abs,
    "sign": np.sign,
    "sqrt": np.sqrt,
    "exp": np.exp,
    "log": np.log,
    "ln": np.log,
    "sin": np.sin,
    "cos": np.cos,
    "tan": np.tan,
    "tanh": np.tanh,
    "min": np.minimum,
    "max": np.maximum,
}
_CONSTANTS = {"pi": math.pi, "e": math.e}
_OPERATORS: dict[type, Callable[..., Any]] = {
    ast.Add: np.add,
    ast.Sub: np.subtract,
    ast.Mult: np.multiply,
    ast.Div: np.divide,
    ast.Pow: np.power,
    ast.USub: np.negative,
    ast.UAdd: np.positive,
}
_AS_PYTHON = str.maketrans({"^": "**", "²": "**2", "³": "**3", "−": "-", "·": "*", "×": "*", "π": "pi", "#": "?"})


class _Names(NamedTuple):
    columns: Mapping[str, int]
    known: str  # says which there are


@lru_cache(16)
def parse(listing: str, inputs: int, bias: bool, own_names: tuple[str, ...] = ()) -> Functions:
    """`x1^2, abs(x1-x2)` as features, after the constant if there is a bias. An input's own name wins over xₖ."""
    columns = {f"x{i + 1}": i for i in range(inputs)} | ({"x": 0} if inputs == 1 else {})
    known = "The input is x1" if inputs == 1 else f"The inputs are x1 to x{inputs}"
    names = _Names(columns | {name: i for i, name in reversed(list(enumerate(own_names))) if name}, known)
    advice = (
        "a list of arithmetic. Check the brackets, put commas between features, and write products with *, as in 2*x1."
    )
    with _reading(listing, advice) as tree:
        items = tree.elts if isinstance(tree, ast.Tuple) else [tree]
        limits.within(len(items) + bias, limits.FEATURES, "features", PATH)
        named = [(_name(item), _function(item, names, 0)) for item in items]
    if bias:
        named = [("1", lambda x: np.ones(())), *(item for item in named if item[0] != "1")]
    if not named:
        raise Refusal("Without the constant, the list needs at least one feature.", PATH)
    return Functions(tuple(name for name, _ in named), tuple(function for _, function in named))


@lru_cache(16)
def formula(source: str, variables: tuple[str, ...]) -> Function:
    """One expression, as a function of a list of these variables' values."""
    names = _Names({name: i for i, name in enumerate(variables)}, f"The variables are {' and '.join(variables)}")
    with _reading(
        source, f"arithmetic. Check the brackets, and write products with *, as in 2*{variables[0]}."
    ) as tree:
        return _function(tree, names, 0)


@contextmanager
def _reading(typed: str, wanted: str) -> Iterator[ast.expr]:
    limits.within(len(typed), LONGEST, "characters of arithmetic", PATH)
    source = " ".join(unicodedata.normalize("NFKC", typed.translate(_AS_PYTHON)).lower().split())
    try:
        with warnings.catch_warnings(action="error"):
            tree = ast.parse(source or "()", mode="eval").body
        yield tree
    except (SyntaxError, ValueError, OverflowError, RecursionError, MemoryError):
        raise Refusal(f"{text.quoted(typed)} is not {wanted}", PATH) from None


def _name(node: ast.expr) -> str:
    return ast.unparse(node).replace(" ", "").replace("**", "^")


def _function(node: ast.expr, names: _Names, depth: int) -> Function:
    limits.within(depth, 100, "levels of arithmetic in one feature", PATH)
    operation: Callable[..., Any]
    match node:
        case ast.Constant(value=int() | float() as value) if not isinstance(value, bool):
            constant = np.array(float(value))
            return lambda x: constant
        case ast.Name(id=name):
            return _variable(name, names)
        case ast.UnaryOp(op=op, operand=operand) if type(op) in _OPERATORS:
            operation, operands = _OPERATORS[type(op)], [operand]
        case ast.BinOp(op=op, left=left, right=right) if type(op) in _OPERATORS:
            operation, operands = _OPERATORS[type(op)], [left, right]
        case ast.Call(func=ast.Name(id=name), args=operands, keywords=[]):
            if name not in FUNCTIONS:
                raise Refusal(f"There is no function {text.quoted(name)}. Use {', '.join(FUNCTIONS)}.", PATH)
            operation, wanted = FUNCTIONS[name], 2 if name in ("min", "max") else 1
            if len(operands) != wanted:
                raise Refusal(f"{name} takes {text.count(wanted, 'value')}, in {text.quoted(_name(node))}.", PATH)
        case _:
            raise Refusal(f"{text.quoted(_name(node))} is not arithmetic. Use numbers, inputs and + − * / ^.", PATH)
    parts = [_function(operand, names, depth + 1) for operand in operands]
    if operation is np.power:
        with np.errstate(all="ignore"):
            if (
                abs(parts[1]([np.array(np.nan)] * len(names.columns))) > HIGHEST_POWER
            ):  # NaN unless the power is a constant
                raise Refusal(f"The power in {text.quoted(_name(node))} is over the limit of {HIGHEST_POWER}.", PATH)
    return lambda x: operation(*(part(x) for part in parts))


def _variable(name: str, names: _Names) -> Function:
    if name in names.columns:
        return lambda x: x[names.columns[name]]
    if name not in _CONSTANTS:
        raise Refusal(f"{text.quoted(name)} is not known. {names.known}, and the constants pi and e.", PATH)
    return lambda x: np.array(_CONSTANTS[name])
