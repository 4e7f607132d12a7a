"""The model families. To add one, write its file and list it here."""

from __future__ import annotations

from typing import TYPE_CHECKING

from lfd_desktop.model.families.family import Family
from lfd_desktop.model.families.kernels.rbf import RbfNetworks
from lfd_desktop.model.families.kernels.ridge import KernelRidge
from lfd_desktop.model.families.kernels.svm import SupportVectors
from lfd_desktop.model.families.linear.family import LinearModels
from lfd_desktop.model.families.linear.own import OwnLearner, fingerprint
from lfd_desktop.model.families.neighbours import NearestNeighbours
from lfd_desktop.model.families.networks.family import Networks
from lfd_desktop.model.families.trees.adaboost import AdaBoost
from lfd_desktop.model.families.trees.stump import Stumps
from lfd_desktop.model.families.trees.tree import Trees
from lfd_desktop.model.families.votes import Bagged, Blended
from lfd_desktop.model.settings.limits import Refusal
from lfd_desktop.model.settings.schema import Setting

if TYPE_CHECKING:
    from lfd_desktop.model.settings.setup import Setup

FAMILIES: list[type[Family]] = [
    Bagged,  # first, since it wraps any of the others
    LinearModels,
    SupportVectors,
    KernelRidge,
    RbfNetworks,
    NearestNeighbours,
    Networks,
    Stumps,
    AdaBoost,
    Trees,
    Blended,
]


def own_settings(group: str) -> list[Setting]:
    """What the families declare under `model` or `learner`. Several may share a setting."""
    declared = {each.path: each for family in FAMILIES for each in family.settings}
    return [each for path, each in declared.items() if path.startswith(f"{group}.")]


def family_of(setup: Setup) -> Family:
    """The first that claims these settings."""
    for family in FAMILIES:
        if family.claims(setup):
            if family is LinearModels and (own := setup.learner.own) and own.of == fingerprint(LinearModels(setup)):
                return OwnLearner(setup)
            return family(setup)
    suited = dict.fromkeys(name for each in FAMILIES if setup.model.hypothesis in each.sets for name in each.learners)
    raise Refusal(f"This learner does not work with this hypothesis set. Use {' or '.join(suited)}.", "learner.name")
