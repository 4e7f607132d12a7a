"""The Hoeffding lab's settings."""

from typing import Annotated

from lfd_desktop.model.schema import Group, Setting


class HoeffdingSettings(Group, frozen=True):
    view: Annotated[str, Setting("View", choices={"main": "Main"})] = "main"
