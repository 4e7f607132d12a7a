"""`report --bag`: the figures of the Bagging lab's first view, as text or JSON."""

from lfd_desktop.model.explain import text
from lfd_desktop.model.explain.guarantees import SQUARED_ERROR, Guarantee, guarantees_of
from lfd_desktop.model.families.votes import NO_VC
from lfd_desktop.model.labs.bagging import words
from lfd_desktop.model.labs.bagging.bag import Bag
from lfd_desktop.model.report import Report, values_of
from lfd_desktop.model.runs.measurements import Measure, Measurements

_OF_ONE_RUN = ("step", "steps", "stopped", "eta", "d_vc", "vc_epsilon", "fixed_h_epsilon")


def report(bag: Bag) -> Report:
    named, blend = bag.numbers(), measure_blend(bag)
    values = values_of(blend, bag.experiment) | dict.fromkeys(_OF_ONE_RUN) | named
    values |= dict.fromkeys(figure.key for figure in blend.figures)  # those are of one fit too
    values |= {name: None if named[name] is None else int(named[name] or 0) for name in ("oob_points", "ties")}
    return Report(values, _lines(bag, blend))


def measure_blend(bag: Bag) -> Measurements:
    """G's errors in the shape that the bounds read."""
    assert bag.single and bag.vote
    named, single = bag.numbers(), bag.single

    def error(name: str) -> Measure:
        n, value = getattr(single, name).n, named[name]
        return Measure(n, value, None if bag.is_regression or value is None else round(value * n))

    e_in, e_val, e_test = map(error, ("e_in", "e_val", "e_test"))
    return single._replace(
        g=bag.vote, e_in=e_in, e_val=e_val, e_test=e_test, e_out=named["e_out"], loss=None, e_aug=None
    )


def held_out_bound(bag: Bag) -> Guarantee | None:
    """Hoeffding, or the union bound after a selection: G is one hypothesis, however many members it has."""
    blend, settings = measure_blend(bag), bag.experiment.bounds
    bounds = guarantees_of(blend, settings)
    return bounds and (bounds.union if settings.models > 1 else bounds.hoeffding)


def _lines(bag: Bag, blend: Measurements) -> list[str]:
    named, members = bag.numbers(), text.count(bag.added, "member")
    lines = [
        f"{bag.run.family.title}: the {'average' if bag.is_regression else 'vote'} of {members}, "
        f"each fitted to {text.count(bag.draws, 'draw')} from {text.count(bag.n, 'training point')}.",
        "",
        f"{'':<14}{'Bagged':<14}One fit",
    ]
    remarks = {name: getattr(blend, name).tally for name in ("e_in", "e_val", "e_test") if getattr(blend, name).n}
    remarks["e_oob"] = f"on {text.count(int(named['oob_points'] or 0), 'point')}"
    remarks |= {"e_out": "f is known"} if bag.run.target else {}
    for name, remark in remarks.items():
        bagged, single = (text.number(named.get(key), 7) for key in (name, f"single_{name}"))
        lines.append(f"{name.capitalize():<14}{bagged:<14}{single:<14}{remark}")
    lines += ["", words.OUT_OF_BAG]
    if not (bound := held_out_bound(bag)):
        return [*lines, SQUARED_ERROR]
    return [*lines, words.TIES, " ".join(filter(None, (bound.title, bound.value, bound.sentence))), NO_VC]
