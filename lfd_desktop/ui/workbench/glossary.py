"""“What is this?” for each figure of the side panel: a sentence, and the lesson that teaches it."""

GLOSSARY = {
    "figures": {
        "E_in": ("the error on the points that g learned from", "problem"),
        "E_val": ("the error on points held out of training", "validation"),
        "E_cv": ("E_val averaged over folds, each held out in turn", "validation"),
        "E_test": ("the error on a separate test file", "validation"),
        "E_out": ("the error on all future points; known only when f is", "hoeffding"),
        "Loss": ("the smooth error that the learner minimises", "logistic"),
        "E_aug": ("the loss plus the penalty on the weights", "regularization"),
        "Baseline": ("E_in of a constant answer, which g should beat", "pocket"),
    },
    "bounds": {
        "Hoeffding": ("how far E_out can be from the error on unseen points", "hoeffding"),
        "Exact": ("the same from the binomial itself, so it is tighter", "hoeffding"),
        "Union": ("Hoeffding, widened to cover the best of M", "union"),
        "VC": ("how far E_out can be from E_in, for any g in H", "growth"),
        "One fixed h": ("what Hoeffding would give had g not been chosen", "union"),
    },
    "update": {"The update": ("how the learner gets from one w to the next", "perceptron")},
    "weights": {"Weights": ("each multiplies one feature of Φ(x); their sum is the score", "circles")},
}


def explained(card: str) -> str:
    return "\n".join(
        f"**{name}**: {words}. [Lesson](lesson:{lesson})" for name, (words, lesson) in GLOSSARY[card].items()
    )
