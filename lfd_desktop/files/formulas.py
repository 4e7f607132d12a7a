"""LaTeX as SVG."""

import re
from collections.abc import Iterator
from xml.etree.ElementTree import Element

from lfd_desktop.model.explain import text
from lfd_desktop.model.settings.limits import Refusal

SIZE = 24
_LONGEST, _LARGEST = 600, 4000  # characters, and pixels at this size
_MACROS = re.compile(r"\\(def|let|\w*command|\w*environment|Declare)")  # one that calls itself never ends
# The typesetter lays out each group twice, so a symbol costs 2 to the power of its depth.
_DEEPEST, _MOST_LAYOUTS = 8, 5000


def svg_of(latex: str) -> bytes:
    import ziamath  # slow to import
    from latex2mathml.converter import convert_to_element

    ziamath.config.svg2 = False  # Qt draws its default SVG as fragments
    refusal = Refusal(f"{text.quoted(latex)} cannot be typeset. Use plain LaTeX maths, up to {_LONGEST} characters.")
    if len(latex) > _LONGEST or _MACROS.search(latex):
        raise refusal
    try:
        depths = list(_depths(convert_to_element(latex), -1))
        if max(depths) > _DEEPEST or sum(2**depth for depth in depths) > _MOST_LAYOUTS:
            refusal = Refusal(
                f"{text.quoted(latex)} is nested too deeply. Each bracket, fraction and script is a level. "
                f"The limit is {_DEEPEST}, and fewer in a long formula. Split it in two."
            )
        else:
            formula = ziamath.Latex(latex, size=SIZE, color="black")
            if all(0 <= side < _LARGEST for side in formula.getsize()):
                return formula.svg().encode()
    except Exception:  # the typesetter's errors have no common class
        raise refusal from None
    raise refusal


def _depths(node: Element, depth: int) -> Iterator[int]:
    """How many groups stand around each symbol."""
    if not len(node):
        yield depth
    is_group = node.tag in ("mrow", "mtd") or (len(node) > 1 and node.tag in ("mstyle", "mpadded", "menclose"))
    for child in node:
        yield from _depths(child, depth + is_group)
