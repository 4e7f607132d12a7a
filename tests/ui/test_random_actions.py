import pytest

from tests.ui.monkey import Monkey


@pytest.mark.parametrize("seed", range(3))
def test_random_actions_break_nothing(window, seed):
    monkey = Monkey(window, seed)
    for action in range(300):
        monkey.act()
        if action % 5 == 0:
            monkey.check()
    monkey.undo_everything()
    assert window.close()
