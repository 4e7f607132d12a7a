"""What the Bagging lab and its report both say."""

from lfd_desktop.model.explain import text

TIES = "A tied vote has score 0 and counts as a mistake, whatever the label."
OUT_OF_BAG = "E_oob judges each training point by only the members that never drew it."


def oddity(one_class: int, all_one_class: bool) -> str:
    if all_one_class:
        return "Every training point has the same label, so no member has seen the other class."
    return f"{text.count(one_class, 'member')} drew points of one class only. Raise N′." if one_class else ""
