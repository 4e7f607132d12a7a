"""LaTeX as SVG."""

import re

from lfd_desktop.model.explain import text
from lfd_desktop.model.settings.limits import Refusal

SIZE = 24
_LONGEST, _LARGEST = 600, 4000  # characters, and pixels at this size
_MACROS = re.compile(r"\\(def|let|\w*command|\w*environment|Declare)")  # one that calls itself never ends


def svg_of(latex: str) -> bytes:
    import ziamath  # slow to import

    ziamath.config.svg2 = False  # Qt draws its default SVG as fragments
    refusal = Refusal(f"{text.quoted(latex)} cannot be typeset. Use plain LaTeX maths, up to {_LONGEST} characters.")
    if len(latex) > _LONGEST or _MACROS.search(latex):
        raise refusal
    try:
        formula = ziamath.Latex(latex, size=SIZE, color="black")
        if all(0 <= side < _LARGEST for side in formula.getsize()):
            return formula.svg().encode()
    except Exception:  # the typesetter's errors have no common class
        raise refusal from None
    raise refusal
