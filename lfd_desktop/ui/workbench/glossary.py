"""“What is this?” for each figure of the side panel: a sentence, and the lesson that teaches it."""

GLOSSARY = {
    "figures": {
        "E_in": ("the error on the points that g learned from", "problem/3"),
        "E_val": ("the error on points held out of training", "validation"),
        "E_cv": ("E_val averaged over folds, each held out in turn", "validation/6"),
        "E_test": ("the error on a separate test file", "validation/4"),
        "E_out": ("the error on all future points; known only when f is", "problem/3"),
        "Loss": ("the smooth error that the learner minimises", "logistic/2"),
        "E_aug": ("the loss plus the penalty on the weights", "regularization/4"),
        "Baseline": ("E_in of a constant answer, which g should beat", "pocket/4"),
    },
    "bounds": {
        "Hoeffding": ("how far E_out can be from the error on unseen points", "hoeffding/4"),
        "Exact": ("the same from the binomial itself, so it is tighter", "hoeffding/2"),
        "Union": ("Hoeffding, widened to cover the best of M", "union/3"),
        "VC": ("how far E_out can be from E_in, for any g in H", "growth/5"),
        "One fixed h": ("what Hoeffding would give had g not been chosen", "union/2"),
    },
    "update": {"The update": ("how the learner gets from one w to the next", "perceptron/2")},
    "weights": {"Weights": ("each multiplies one feature of Φ(x); their sum is the score", "perceptron")},
}


def explained(card: str) -> str:
    return "\n".join(
        f"**{name}**: {words}. [Lesson](lesson:{lesson})" for name, (words, lesson) in GLOSSARY[card].items()
    )
