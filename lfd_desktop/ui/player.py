"""The run that follows from the document, and the playhead in it."""

from collections.abc import Callable, Hashable

from lfd_desktop.core.arrays import Floats
from lfd_desktop.core.data.e_out import NODES
from lfd_desktop.core.models.hypotheses import Hypotheses
from lfd_desktop.model.explain import text
from lfd_desktop.model.families.linear.optima import Optima
from lfd_desktop.model.runs.measurements import Measurements, measure
from lfd_desktop.model.runs.run import Run
from lfd_desktop.model.settings.experiment import Experiment
from lfd_desktop.model.settings.schema import put
from lfd_desktop.ui.document import Document
from lfd_desktop.ui.jobs import Job, in_one_step, timer
from lfd_desktop.ui.playhead import Playhead

_AT_ONCE = 0.045  # seconds of learning before an edit is drawn
_IDLE_MS = 600
_ROUGH_NODES, _IN_A_FRAME = 100, 0.002  # for E_out in playback, where all the nodes would take more seconds than this


class Player(Playhead):
    """`changed` is sent for the experiment, the run, the step and the glide."""

    glides = True

    def __init__(self, document: Document) -> None:
        super().__init__(document, "step", document)
        self.run = Run(document.experiment.setup)
        self._measured: Measurements | None = None
        self._is_rough, self._compared = False, 1
        self._shown: tuple[object, bool, Measurements | None] = None, True, None
        self._optimum: tuple[Run | None, Floats | None] = None, None
        self._investigated: Run | None = None
        self._jobs = self.learning, self._judging, self._investigating, self._solving = [Job(self) for _ in range(4)]
        self._idle = timer(self, _IDLE_MS, self._investigate, once=True)
        self.learning.progressed.connect(self.announce)
        self.learning.refused.connect(document.refused)
        self._solving.returned.connect(self._keep_optimum)
        for job in self._jobs[1:]:
            job.progressed.connect(lambda job=job: None if job.running else self.changed.emit())
        document.changed.connect(self._follow)
        self._learn()

    @property
    def last(self) -> int:
        """−1 until the first step has been made."""
        return self.run.last

    @property
    def t(self) -> int:
        """With no step wanted it is the run's answer, which comes before the last step if it stopped early."""
        return self.run.answer if self.wanted is None else super().t

    @property
    def at_end(self) -> bool:
        return self.complete and (self.wanted is None or self.t == self.last)

    @property
    def limit(self) -> int:
        return self.run.last if self.run.finished else self.run.algorithm.limit

    @property
    def complete(self) -> bool:
        return self.run.finished

    @property
    def true_measured(self) -> Measurements | None:
        """Of the step on screen. An E_out that takes long is rough in playback, or pending until a job has found it."""
        run, t, known = self.run, self.t, self._measured
        if t < 0:
            return None
        g, is_new = run.g(t), known is None or known.run is not run or known.t != t
        is_new, self._compared = is_new or self._compared != run.compared, run.compared  # which decides the bounds
        if self.playing and g.effort * _ROUGH_NODES**2 < 2 * _IN_A_FRAME < 2 * g.effort * NODES**2:
            if is_new:
                self._measured, self._is_rough = measure(run, t, run.e_out(g, _ROUGH_NODES)), True
            return self._measured
        slow, is_new, self._is_rough = run.is_e_out_slow(g), is_new or self._is_rough, False
        if is_new and slow:
            self._judging.start(in_one_step(run.e_out, g), heavy=True)
        if is_new or (known and known.e_out is text.PENDING and not slow):
            self._measured = measure(run, t, text.PENDING if slow else None)
        return self._measured

    @property
    def measured(self) -> Measurements | None:
        """The same as the views may show it. It stays one object for as long as nothing changes."""
        true, revealed = self.true_measured, self.document.experiment.view.target
        if true is not self._shown[0] or revealed != self._shown[1]:
            self._shown = true, revealed, true and true.shown(revealed)
        return self._shown[2]

    @property
    def optimum(self) -> Floats | None:
        """The weights where E_aug is least. None until they are found, which the first request sets going."""
        run, linear = self.run, self.run.family.linear
        if not (run.finished and run.train.n and linear and linear.loss_name):
            return None
        if not linear.solving:
            return run.g().numbers()
        if self._optimum[0] is not run:
            self._optimum, optima = (run, None), Optima(linear, run)
            self._solving.start(optima.at(linear.objective.lam), optima.heavy, now=_AT_ONCE / 2)
        return self._optimum[1]

    def drawn(self, t: int) -> tuple[Hypotheses, Hypotheses]:
        """The learner's current hypothesis and its answer, on their way from the step before while they glide."""
        run, part = self.run, self.glided
        if part == 1:
            return run.current(t), run.g(t)
        part = part * part * (3 - 2 * part)
        return run.current(t).on_the_way_from(run.current(t - 1), part), run.g(t).on_the_way_from(run.g(t - 1), part)

    def hurry(self, seconds: float = 0.01) -> bool:
        """Make more of the run now, without waiting for the timer. True once it has come as far as the playhead."""
        if self.learning.running:
            self.learning.hurry(seconds)
            self.announce()
        return self.run.finished or self._reached()

    def finish(self) -> None:
        """Block until the whole run is made."""
        self.learning.finish()
        self.changed.emit()

    def announce(self) -> None:
        self._idle.start()
        super().announce()

    def seek(self, t: int | None) -> None:
        self.learning.hurry(2 * _AT_ONCE, lambda: t is not None and self.run.last > t)
        if t is None or t < self.last or self.run.stopped_early is None:
            super().seek(t)
        else:  # the last step is not the end, which is the answer
            self.document.move(self.path, self.last)
            self.announce()

    def set_by_hand(self, make: Callable[[Experiment], Experiment], gesture: Hashable = None) -> bool:
        """Make an edit that sets the starting weights, and show step 0, where they are."""

        def at_the_start(experiment: Experiment) -> Experiment:
            after = put(make(experiment), {"step": 0})
            self.pause()
            return after

        return self.document.edit(at_the_start, gesture)

    def stop(self) -> None:
        """Pause, and drop everything under way."""
        self.pause()
        self._idle.stop()
        for job in self._jobs:
            job.cancel()

    def _follow(self) -> None:
        experiment = self.document.experiment
        if self.wanted is None or experiment.page != "workbench" or not len(experiment.data.points):
            self.playing = False
        if experiment.setup != self.run.setup:
            if not len(experiment.data.points):
                self.document.move(self.path, None)
            self.run, self._glide = Run(experiment.setup), (0, 0)
            self._learn()
        else:
            self.learning.hurry(_AT_ONCE, self._reached)
        self.announce()

    def _learn(self) -> None:
        for job in self._jobs:
            job.cancel()
        on_screen = self.document.experiment.page == "workbench"
        self.learning.start(self.run.grow(), self.run.heavy, now=_AT_ONCE * on_screen)

    def _reached(self) -> bool:
        return self.wanted is not None and self.run.last > self.wanted

    def _keep_optimum(self, w: Floats) -> None:
        self._optimum = self.run, w

    def _investigate(self) -> None:
        if self.at_end and self._investigated is not self.run:
            self._investigated = self.run
            self._investigating.start(in_one_step(self.run.family.investigate, self.run), heavy=True)
