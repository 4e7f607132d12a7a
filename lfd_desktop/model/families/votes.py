"""Votes as models of their own: any model bagged, and a blend of several."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import cached_property
from typing import TYPE_CHECKING, Any

import msgspec
import numpy as np

from lfd_desktop.core import textbook
from lfd_desktop.core.arrays import Floats
from lfd_desktop.core.data.sample import Sample
from lfd_desktop.core.learning.voting import Bagging, Blending
from lfd_desktop.core.models.votes import Members, Vote
from lfd_desktop.model import families
from lfd_desktop.model.explain import text
from lfd_desktop.model.families.family import DAMAGED, Capacity, Changes, Family, Ladder, Update
from lfd_desktop.model.runs.cost import Cost, check_seconds
from lfd_desktop.model.settings import limits
from lfd_desktop.model.settings.limits import Refusal
from lfd_desktop.model.settings.schema import Setting, put

if TYPE_CHECKING:
    from lfd_desktop.model.runs.run import Run
    from lfd_desktop.model.settings.setup import Member, Setup

BAGGED = Setting(
    "Bagged M",
    "Learn this many members from bootstrap samples, and let them vote; 0 is one fit",
    0,
    limits.MEMBERS,
    slider=(1, 1000),
    log=True,
    path="model.bagged",
    kind=int,
    default=0,
)
DRAWS = Setting(
    "Draws N′",
    "The size of each bootstrap sample; automatic is as many as there are training points",
    1,
    limits.ROWS,
    slider=(2, 10_000),
    log=True,
    path="model.draws",
    kind=int,
    optional=True,
)
_SIGN = r"\text{sign}\,"
NO_VC = "A vote can draw what no member can, so the members’ VC bound does not cover it."


class _Votes(Family):
    def member_families(self, count: int) -> Sequence[Family]:
        raise NotImplementedError

    def restore(self, numbers: Floats) -> Vote:
        m = int(numbers[0]) if len(numbers) > 1 else -1
        alphas, lengths, rest = np.split(numbers[2:], [max(m, 0), max(2 * m, 0)])
        whole = 0 <= m == len(lengths) <= limits.MEMBERS and lengths.sum() == len(rest) and numbers[1] > 0
        if not (whole and (lengths > 0).all() and (alphas >= 0).all()) or len(kinds := self.member_families(m)) != m:
            raise Refusal(DAMAGED)
        parts = np.split(rest, lengths.cumsum().astype(int))
        each = [kind.restore(part) for kind, part in zip(kinds, parts, strict=False)]
        return Vote(Members(each, self.is_regression), alphas, float(numbers[1]))

    @property
    def capacity(self) -> Capacity:
        return Capacity("unknown", why=NO_VC)

    @property
    def noun(self) -> str:
        return "average" if self.is_regression else "vote"


class Bagged(_Votes):
    """The workbench's own model, learned M times. Step t is the vote of the first t members."""

    settings = (BAGGED, DRAWS)
    step_noun = "member"

    def __init__(self, setup: Setup) -> None:
        super().__init__(setup)
        self.members: int = BAGGED.of(setup)
        self.base = families.family_of(unbagged(setup))

    @classmethod
    def claims(cls, setup: Setup) -> bool:
        return BAGGED.of(setup) > 0

    @classmethod
    def implied(cls, setup: Setup, asked: Changes) -> dict[str, Any]:
        return {}

    @property
    def uses(self) -> set[str]:
        return self.base.uses | super().uses

    @property
    def is_stepped(self) -> bool:
        return True

    def hint(self, path: str) -> str:
        return "[Back to one fit](set:model.bagged=0)" if path == BAGGED.path else self.base.hint(path)

    def check(self, rows: int) -> None:
        self.base.check(max(rows, DRAWS.of(self.setup) or 0))
        check_seconds(self.cost(rows).seconds(1), "Use fewer members, draws or steps.", "bagging.members")

    def check_inputs(self, x: Floats) -> None:
        self.base.check_inputs(x)

    @property
    def algorithm(self) -> Bagging:
        draws, data = DRAWS.of(self.setup), self.data
        at_once = self.base.cost(max(draws or 0, len(data.points) or data.n, len(data.test or ()))).batch
        return Bagging(self.base.algorithm, self.members, draws, at_once, self.is_regression)

    def member_families(self, count: int) -> Sequence[Family]:
        return [self.base] * count

    def untrained(self) -> Vote:
        return Vote(Members([], self.is_regression), np.zeros(0), 1.0)

    def prepare(self, sample: Sample) -> None:
        self.base.prepare(sample)

    def cost(self, n: int) -> Cost:
        """Runs are bagged one after another, so a batch holds all their members and gains nothing."""
        one = self.base.cost(DRAWS.of(self.setup) or n)
        score = self.members * (one.score + 3e-9)
        longest = max(one.longest, n * score, 1e-5 * self.members, 0.004)
        return Cost(longest, one.seconds(self.members), 1, one.entries, score, one.imports)

    @property
    def single(self) -> Family:
        return self.base

    @property
    def ladder(self) -> Ladder | None:
        return self.base.ladder

    @property
    def is_on_ladder(self) -> bool:
        return self.base.is_on_ladder

    @property
    def solving(self) -> dict[str, Any]:
        return self.base.solving

    @property
    def regularized(self) -> dict[str, Any]:
        return self.base.regularized

    @property
    def spent(self) -> str:
        return self.base.spent

    @property
    def title(self) -> str:
        return f"{self.base.title}, bagged"

    @property
    def label(self) -> str:
        return f"bagged {self.base.label}"

    @property
    def formula(self) -> str:
        return self.base.formula

    @property
    def textbook(self) -> Sequence[Callable[..., Any]]:
        return [textbook.bagging, *[textbook.vote] * (not self.is_regression)]

    @property
    def size(self) -> str:
        return text.count(self.members, "member")

    @property
    def scaling(self) -> list[str]:
        return self.base.scaling

    def why_stopped(self, run: Run) -> str:
        endings = {"limit": " Some stopped at their limit of steps.", "diverged": " Some diverged: η is too large."}
        return (
            f"The {self.noun} of {self.size}, each from its own bootstrap sample.{endings.get(run.stopped or '', '')}"
        )

    def update(self, run: Run, t: int) -> Update:
        outside = r"\frac{1}{t}" if self.is_regression else _SIGN
        said = f"G is the {self.noun} of {text.count(t, 'member')}. Each step adds one more."
        return Update(rf"G(\mathbf{{x}}) = {outside} (g_1(\mathbf{{x}}) + \dots + g_t(\mathbf{{x}}))", said)

    @property
    def at_limit(self) -> str:
        return self.base.at_limit


def unbagged(setup: Setup) -> Setup:
    return put(setup, {BAGGED.path: 0, DRAWS.path: None})


class Blended(_Votes):
    """`model.members` with their α, as the Bagging lab sends them."""

    sets = {"blend": "A blend of several runs"}

    @classmethod
    def offers(cls, name: str, setup: Setup) -> bool:
        return bool(setup.model.members)

    @cached_property
    def _members(self) -> list[tuple[Member, Family]]:
        def family(member: Member) -> Family:
            fixed = {"scale": member.scale, "low": member.low, "high": member.high}
            data = self.data if member.weights is None else put(self.data, fixed)
            return families.family_of(
                msgspec.structs.replace(self.setup, data=data, model=member.model, learner=member.learner)
            )

        return [(member, family(member)) for member in self.setup.model.members]

    @property
    def _fixed(self) -> int:
        return sum(member.weights is not None for member in self.setup.model.members)

    def hint(self, path: str) -> str:
        if path != "learner.name":
            return ""
        return "Each member has its own learner. To choose others, blend again in the [Bagging lab](page:bagging)."

    def check(self, rows: int) -> None:
        if not self._members:
            raise Refusal("A blend needs members. Make one in the Bagging lab, and send it here.", "model.hypothesis")
        for member, family in self._members:
            if member.weights is None:
                family.check(rows)
            elif not len(member.low) == len(member.high) == self.data.inputs:
                raise Refusal("The blend’s members were learned from other inputs.", "model.hypothesis")
            else:
                family.restore(np.array(member.weights))

    def check_inputs(self, x: Floats) -> None:
        for _, family in self._members:
            family.check_inputs(x)

    @property
    def algorithm(self) -> Blending:
        each = [f.algorithm if m.weights is None else f.restore(np.array(m.weights)) for m, f in self._members]
        return Blending(each, np.array([member.alpha for member, _ in self._members]), self.is_regression)

    def member_families(self, count: int) -> Sequence[Family]:
        return [family for _, family in self._members]

    def cost(self, n: int) -> Cost:
        longest, total, steps, entries, score, imports = zip(*(f.cost(n) for _, f in self._members), strict=True)
        return Cost(max(*longest, 1e-4), sum(total), sum(steps), max(entries), sum(score), any(imports))

    @property
    def spent(self) -> str:
        if self.setup.model.tuned:
            return "The blend’s α were fitted on validation points."
        if self._fixed:
            return "Some members were learned beforehand, perhaps from these points."
        return next(filter(None, (family.spent for _, family in self._members)), "")

    @property
    def title(self) -> str:
        return "Blend"

    @property
    def label(self) -> str:
        return f"blend of {len(self._members)}"

    @property
    def formula(self) -> str:
        return rf"G(\mathbf{{x}}) = {'' if self.is_regression else _SIGN} \sum_m \alpha_m g_m(\mathbf{{x}})"

    @property
    def textbook(self) -> Sequence[Callable[..., Any]]:
        return [textbook.vote]

    @property
    def size(self) -> str:
        return text.count(len(self._members), "member")

    def why_stopped(self, run: Run) -> str:
        members = "; ".join(f"{text.number(member.alpha, 2)} × {member.label[:40]}" for member, _ in self._members)
        return f"The {self.noun} of {members}."

    def remarks(self, run: Run) -> list[str]:
        said = f"{self._fixed} of the {self.size} stay as they were pinned, and do not learn from these points."
        return [said] * (self._fixed > 0)
