"""A step's words, formulas, question and challenge. It stands at the top of the page's controls."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QSize, Qt
from PySide6.QtWidgets import QFrame, QHBoxLayout, QPushButton, QSizePolicy, QVBoxLayout, QWidget

from lfd_desktop.model.explain import truth
from lfd_desktop.model.labs.study import Numbers
from lfd_desktop.model.lessons.claims import filled
from lfd_desktop.model.lessons.lesson import Challenge, Question
from lfd_desktop.ui.lessons.guide import Guide
from lfd_desktop.ui.widgets import markup
from lfd_desktop.ui.widgets.cards import button, row
from lfd_desktop.ui.widgets.labels import Formula, Text

_VERDICTS = {
    "open": ("Not yet.", "muted"),
    "solved": ("**✓ Solved.**", "e_out"),
    "strayed": ("Only this step's controls count. Reset the step to try again.", "warning"),
}


class _Prose(Text):
    """Each line is a paragraph. Links are left as they were typed: a lesson's text does nothing."""

    def __init__(self) -> None:
        super().__init__(kind="prose")
        self.setTextFormat(Qt.TextFormat.RichText)

    def say(self, text: str, tone: str | None = None) -> None:
        lines = text.strip().replace("](", "]\u200b(").replace(" = ", "\xa0=\xa0").split("\n")
        first, *rest = map(markup.rich, lines)
        self.setText(f"<div>{first}</div>" + "".join(f'<div style="margin-top:7px">{line}</div>' for line in rest))


class _AnswerButton(QPushButton):
    """Its words wrap, and may have subscripts."""

    def __init__(self, choose: Callable[[], object]) -> None:
        super().__init__()
        self.words = _Prose()
        self.setProperty("kind", "answer")
        self.setCheckable(True)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.clicked.connect(lambda: choose())
        self._layout = QHBoxLayout(self)
        self._layout.setContentsMargins(8, 3, 6, 3)
        self._layout.addWidget(self.words)
        policy = QSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        policy.setHeightForWidth(True)
        self.setSizePolicy(policy)

    def sizeHint(self) -> QSize:
        return self._layout.sizeHint()


class LessonCard(QFrame):
    def __init__(self, guide: Guide, numbers: Callable[[], Numbers | None]) -> None:
        super().__init__()
        self.setObjectName("lesson")
        self.setProperty("kind", "lesson")
        self._guide, self._numbers = guide, numbers
        self._hinted: object = None
        self.title, self.text = Text("", "accent", "title"), _Prose()
        self.ask, self.why, self.task, self.hint, self.verdict = _Prose(), _Prose(), _Prose(), Text("", "muted"), Text()
        self.answers = [_AnswerButton(partial(guide.answer, i)) for i in range(6)]
        self._formulas = [Formula(size=1.3) for _ in range(6)]
        self._hint_button, self._solve = button("Hint", self._show_hint), button("Show me", guide.show_solution)
        self._judging = row(self.verdict, self._hint_button, self._solve)
        self.verdict.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Preferred)
        stack = QVBoxLayout(self)
        stack.setContentsMargins(10, 8, 10, 9)
        stack.setSpacing(7)
        parts: list[QWidget] = [self.title, self.text, *self._formulas, self.ask, *self.answers, self.why]
        for widget in (*parts, self.task, self.hint, self._judging):
            stack.addWidget(widget)

    def refresh(self) -> None:
        guide = self._guide
        if step := guide.step:
            numbers = guide.with_settings(self._numbers())
            self.title.say(step.title)
            self.text.say_or_hide(self._filled(step.text.strip(), numbers))
            for i, formula in enumerate(self._formulas):
                formula.set(step.formulas[i] if i < len(step.formulas) else "")
                formula.setVisible(i < len(step.formulas))
            self._show_question(step.question, numbers)
            self._show_challenge(step.challenge, numbers)

    def _show_question(self, question: Question | None, numbers: Numbers | None) -> None:
        answers, chosen = question.answers if question else (), self._guide.answers.get(self._guide.index)
        self.ask.say_or_hide(f"**Predict.** {self._filled(question.ask, numbers)}" if question else "")
        for i, each in enumerate(self.answers):
            each.setVisible(i < len(answers))
            each.setChecked(i == chosen)
            if i < len(answers):
                mark = "" if chosen is None else "✓ " if answers[i].right else "✗ " * (i == chosen)
                each.words.say(mark + answers[i].text)
                each.setAccessibleName(mark + answers[i].text)
        self.why.say_or_hide("" if chosen is None else self._filled(answers[chosen].why, numbers))

    def _show_challenge(self, challenge: Challenge | None, numbers: Numbers | None) -> None:
        hinted = challenge is not None and challenge is self._hinted
        self.task.say_or_hide(f"**Challenge.** {self._filled(challenge.task, numbers)}" if challenge else "")
        self.hint.say_or_hide(challenge.hint if challenge and hinted else "")
        self._judging.setVisible(challenge is not None)
        if challenge:
            verdict = self._guide.verdict(numbers)
            self.verdict.say(*_VERDICTS[verdict])
            self._hint_button.setVisible(verdict == "open" and not hinted and bool(challenge.hint))
            self._solve.setVisible(verdict == "open" and (hinted or not challenge.hint) and bool(challenge.solution))

    def _filled(self, words: str, numbers: Numbers | None) -> str:
        return filled(words, numbers and truth.masked(numbers, self._guide.document.experiment.view.target))

    def _show_hint(self) -> None:
        self._hinted = self._guide.step and self._guide.step.challenge
        self.refresh()
