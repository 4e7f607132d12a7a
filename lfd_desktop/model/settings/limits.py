"""The stated limits, and how bad input is turned down."""

ROWS = 100_000
INPUTS = 100
ORDER = 20
FEATURES = 1_000
ENTRIES = 25_000_000
STEPS = 100_000
SUBSETS = 20_000
PINS = 5
MEMBERS, NESTED_VOTES = 2_000, 3
KEPT_NUMBERS = 2_000_000  # of a hypothesis that is pinned or made the target
SECONDS = 3_600  # of one study, as estimated for an ordinary laptop
LESSON_STEPS, LESSON_WORDS = 100, 4_000
FILE_BYTES = 50_000_000
VALUE = 1e30  # of an input or a y
FEATURE_VALUE = 1e70  # beyond it, a squared score can overflow


class Refusal(Exception):
    """One sentence for the user that names the cause. `path` is the setting that would put it right, if any."""

    def __init__(self, sentence: str, path: str | None = None) -> None:
        super().__init__(sentence)
        self.path = path


def within(amount: float, limit: int, what: str, path: str | None = None) -> None:
    if amount > limit:
        raise Refusal(f"{amount:,} {what} is over the limit of {limit:,}.", path)
