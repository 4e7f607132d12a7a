"""The textbook's functions as short listings."""

import ast
import inspect
import textwrap
from collections.abc import Callable
from typing import Any


def plainly(function: Callable[..., Any], width: int) -> str:
    """Without types or defaults, and with its docstring as a comment of this width."""
    (definition,) = ast.parse(inspect.getsource(function)).body
    assert isinstance(definition, ast.FunctionDef)
    comment = textwrap.wrap(ast.get_docstring(definition) or "", width, break_on_hyphens=False)
    definition.returns, definition.args.defaults, definition.body = None, [], definition.body[bool(comment) :]
    for argument in definition.args.args:
        argument.annotation = None
    return "\n".join([*(f"# {line}" for line in comment), ast.unparse(definition)])
