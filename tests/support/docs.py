"""The manual's own code blocks, so that what it tells people to run is what is tested."""

import re

from tests.support.service import ROOT


def block(page, language):
    text = (ROOT / "docs" / page).read_text()
    return re.search(rf"^```{language}\n(.*?)^```", text, re.MULTILINE | re.DOTALL)[1]
