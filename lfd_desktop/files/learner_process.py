"""The program that runs a user's learner, in a process of its own: python learner_process.py FILE FOLDER.

It reads FOLDER/given.npz, and writes FOLDER/weights and FOLDER/said.json. It imports nothing of the app.
"""

import inspect
import io
import json
import os
import sys
import threading
import time
import traceback
from pathlib import Path
from types import FrameType, ModuleType
from typing import Any, NoReturn

import numpy as np

SECONDS_A_STEP, SECONDS = 3, 30


class _Watched(io.TextIOBase):
    """Runs the learner, and stands in for its standard output."""

    def __init__(self, file: Path, folder: Path) -> None:
        self._file, self._folder, self._line, self._printed = file, folder, "", ""
        self._rows: list[bytes] = []
        self._ending, self._stepped = threading.Lock(), time.monotonic() + 7  # imports may be slow

    def write(self, said: str) -> int:
        if "\n" not in self._line and (self._line or said.strip()):
            self._line += said[:81]
            self._printed = f"{self._at(inspect.currentframe())} printed “{self._line.strip()[:80]}”."
        return len(said)

    def learn(self) -> NoReturn:
        given, names = (
            np.load(self._folder / "given.npz"),
            vars(sys.modules.setdefault("my_learner", ModuleType("my_learner"))),
        )
        names["__file__"] = str(self._file)
        z, y, limit = given["z"], given["y"], int(given["limit"])
        threading.Thread(target=self._wait_for_steps, args=(threading.get_ident(),), daemon=True).start()
        try:
            exec(compile(self._file.read_bytes(), self._file, "exec"), names)
            learn: Any = names.get("learn")
            if not callable(learn):
                self._end(f"{self._file.name} has no function learn(z, y).")
            self._stepped = time.monotonic()
            if not inspect.isgenerator(steps := learn(z, y)):
                self._end(f"learn in {self._file.name} must yield w after each update, and not return it.")
            for w in steps:
                if len(self._rows) == limit:
                    self._end()
                self._keep(w, z.shape[1], steps.gi_frame)
        except SyntaxError as error:
            self._end(f"Line {error.lineno} of {Path(error.filename or self._file).name} is not Python: {error.msg}.")
        except BaseException as error:
            lines = [
                each.lineno for each in traceback.extract_tb(error.__traceback__) if each.filename == str(self._file)
            ]
            what = "called sys.exit" if isinstance(error, SystemExit) else f"raised {type(error).__name__}: {error}"
            self._end(f"{f'Line {lines[-1]} of ' if lines else ''}{self._file.name} {what[:300].rstrip('. ')}.")
        self._end(ended=True)

    def _keep(self, w: Any, features: int, frame: FrameType | None) -> None:
        array = np.asarray(w, dtype=object) if isinstance(w, tuple) else np.asarray(w)
        if array.shape != (features,):
            self._end(f"{self._at(frame)} yielded the shape {array.shape}, but w needs ({features},).")
        if not (np.abs(array := array.astype("<f8")) <= 1e100).all():
            self._end(f"{self._at(frame)} yielded NaN or a weight beyond ±1e100, in update {len(self._rows) + 1:,}.")
        self._rows.append(array.tobytes())
        self._stepped = time.monotonic()

    def _wait_for_steps(self, thread: int) -> None:
        start = time.monotonic()
        while (now := time.monotonic()) < min(self._stepped + SECONDS_A_STEP, start + SECONDS):
            time.sleep(0.05)
        why = f"after {SECONDS} seconds" if now >= start + SECONDS else f"with no update for {SECONDS_A_STEP} seconds"
        self._end(f"{self._at(sys._current_frames().get(thread))} was still running {why}. Is it an endless loop?")

    def _at(self, frame: FrameType | None) -> str:
        while frame and frame.f_code.co_filename != str(self._file):
            frame = frame.f_back
        return f"Line {frame.f_lineno} of {self._file.name}" if frame else self._file.name

    def _end(self, problem: str = "", ended: bool = False) -> NoReturn:
        with self._ending:
            (self._folder / "weights").write_bytes(b"".join(self._rows))
            (self._folder / "said.json").write_text(json.dumps([ended, problem, self._printed]))
            os._exit(0)


if __name__ == "__main__":
    learner = Path(sys.argv[1])
    sys.path.insert(0, str(learner.parent))
    sys.stdout = watched = _Watched(learner, Path(sys.argv[2]))
    watched.learn()
