import pytest

from lfd_desktop.model.settings.experiment import PAGES
from lfd_desktop.model.settings.schema import put
from tests.models import CASES, example
from tests.ui.hands import settle
from tests.ui.monkey import Monkey


@pytest.mark.parametrize("seed", range(3))
def test_random_actions_break_nothing(window, seed):
    monkey = Monkey(window, seed)
    for action in range(300):
        monkey.act()
        if action % 5 == 0:
            monkey.check()
    monkey.undo_everything()
    for page in PAGES:  # so that every page is compared, whatever the random walk has met
        window.document.open(put(example(*CASES[(2 * seed + len(page)) % len(CASES)]), {"page": page}))
        settle(window)
        monkey.check()
    assert monkey.compared["workbench"] > 1
    assert len(monkey.compared) > 4, monkey.compared
    assert window.close()
