"""One thing that the dashboard tells staff."""

from dataclasses import dataclass
from typing import Literal


@dataclass(frozen=True)
class Notice:
    text: str
    level: Literal["good", "info", "warning", "error"] = "warning"
    link: str = ""
    link_text: str = ""
