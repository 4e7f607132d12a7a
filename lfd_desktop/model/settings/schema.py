"""Settings are declared once, as annotations. The widget, the flag and the file loader all read that declaration.

A setting is addressed by its dotted path, such as `learner.eta`.
"""

import math
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field, replace
from functools import cache, reduce
from types import NoneType, UnionType
from typing import Annotated, Any, TypeVar, get_args, get_origin, get_type_hints

import msgspec
import numpy as np

from lfd_desktop.model.explain import text
from lfd_desktop.model.settings.limits import Refusal

G = TypeVar("G", bound="Group")


class Group(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    """An immutable group of settings."""


@dataclass(frozen=True)
class Setting:
    title: str
    help: str = ""
    low: float = -math.inf
    high: float = math.inf
    choices: Mapping[str, str] = field(default_factory=dict)  # value → title
    flag: str = ""
    slider: tuple[float, float] | None = None  # the part of the range that a slider covers; typing reaches the rest
    log: bool = False
    verify: Callable[[Any], object] | None = None  # raises Refusal
    # Filled in from the field that the setting annotates:
    path: str = ""
    kind: type = str
    optional: bool = False
    default: Any = None

    def of(self, group: Group) -> Any:
        return get(group, self.path)

    def accept(self, value: Any) -> Any:
        """The value in this setting's type, or a refusal that gives the range."""
        value = value.item() if isinstance(value, np.generic) else value
        if value is None and self.optional:
            return None
        if self.kind is float and type(value) is int and abs(value) < 1e300:
            value = float(value)
        if not isinstance(value, self.kind) or (isinstance(value, bool) and self.kind is not bool):
            raise self._refusal(value)
        if isinstance(value, int | float) and not self.low <= value <= self.high:
            raise self._refusal(value)
        if self.choices and value not in self.choices:
            raise self._refusal(value)
        if self.verify:
            try:
                self.verify(value)
            except Refusal as refusal:
                raise Refusal(str(refusal), self.path) from None
        return value

    def read(self, typed: str) -> Any:
        """What someone typed, as a value of this setting."""
        if self.kind is str:
            return self.accept(typed)
        plain = typed.strip().replace("−", "-")
        if self.optional and plain.lower() in ("", "auto", "automatic", "none"):
            return None
        if self.kind is bool:
            return self.accept({"true": True, "false": False}.get(plain.lower(), typed))
        try:
            if self.kind is int:
                return self.accept(int(plain))
            return self.accept(float(plain[:-1]) / 100 if plain.endswith("%") else float(plain))
        except ValueError:
            raise self._refusal(typed) from None

    def _refusal(self, value: Any) -> Refusal:
        if self.choices:
            wanted = f"one of {', '.join(self.choices)}"
        elif self.kind is int:
            wanted = f"a whole number from {int(self.low):,} to {int(self.high):,}"
        elif self.kind is float:
            wanted = f"a number from {text.number(self.low)} to {text.number(self.high)}"
        else:
            wanted = "true or false" if self.kind is bool else "text"
        return Refusal(f"{self.title} must be {wanted}, not {text.quoted(str(value))}.", self.path)


@cache
def settings_of(group: type[Group], prefix: str = "") -> dict[str, Setting]:
    """Every setting in a group and the groups inside it, by path."""
    found: dict[str, Setting] = {}
    defaults = group()
    for name, hint in get_type_hints(group, include_extras=True).items():
        if isinstance(hint, type) and issubclass(hint, Group):
            found |= settings_of(hint, f"{prefix}{name}.")
        elif declared := getattr(hint, "__metadata__", None):
            kinds = get_args(hint.__origin__) if get_origin(hint.__origin__) is UnionType else (hint.__origin__,)
            found[prefix + name] = replace(
                declared[0],
                path=prefix + name,
                kind=kinds[0],
                optional=NoneType in kinds,
                default=getattr(defaults, name),
            )
    return found


def with_settings(group: type[G], settings: Iterable[Setting]) -> type[G]:
    """The same group with a further field for each of these, which state their own path, kind and default."""
    fields = [
        (each.path.rpartition(".")[2], Annotated[each.kind | None if each.optional else each.kind, each], each.default)
        for each in settings
    ]
    name = group.__name__.lstrip("_")
    return msgspec.defstruct(name, fields, bases=(group,), module=group.__module__, frozen=True)  # type: ignore[return-value]


def get(group: Group, path: str) -> Any:
    return reduce(getattr, path.split("."), group)


def put(group: G, values: Mapping[str, Any]) -> G:
    """A copy with these paths set, unchecked. Users' changes go through `edits.change`."""
    for path, value in values.items():
        name, _, rest = path.partition(".")
        group = msgspec.structs.replace(group, **{name: put(getattr(group, name), {rest: value}) if rest else value})
    return group


def verify(group: Group) -> None:
    for path, setting in settings_of(type(group)).items():
        setting.accept(get(group, path))
