"""Compiles the translations, and packs the folders beside the packages into the wheel."""

from pathlib import Path
from typing import Any

import polib
from hatchling.builders.hooks.plugin.interface import BuildHookInterface

ASSETS = ("locale", "templates", "wordpress")


class AssetsHook(BuildHookInterface):
    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        for source in Path(self.root, "locale").rglob("*.po"):
            polib.pofile(str(source)).save_as_mofile(str(source.with_suffix(".mo")))
        # An editable install reads them from the checkout.
        if version != "editable":
            build_data["force_include"] |= {name: f"config/assets/{name}" for name in ASSETS}
