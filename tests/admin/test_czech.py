"""No page that staff can reach has a word of English when it is read in Czech."""

import gettext
import re

import pytest
from django.utils.translation import trans_real

from mailqueue.accounts.presets import PRESETS
from mailqueue.admin.urls import site
from tests.admin import busy_shop, tour

WORD = re.compile(r"[^\W\d_]{2,}")
PLACEHOLDER = re.compile(r"%\(\w+\)\w|\{\w*\}|<[^>]*>")
# Addresses, ids, keys and settings' names, which no language changes.
NAME = re.compile(r"\S*\w[@_:/.]+\w\S*|[0-9a-f-]{36}")
# Names, and what the tour's shop and staff wrote.
OWN_WORDS = "English UTC WordPress admin main petra zaloha Hlídací pes Dobrý den " + "Heslo" * 40
# These answer with data, a script or a mail's own content.
NO_PAGES = {"attachment", "autocomplete", "eml", "export", "jsi18n", "plugin", "preview"}
NO_PAGES |= {"view_on_site"}


def vocabulary(texts):
    return {word.lower() for text in texts for word in WORD.findall(text)}


@pytest.mark.only_on("sqlite")
def test_every_page_is_all_czech(admin_user, monkeypatch):
    czech, untranslated = trans_real.translation("cs"), set()

    class Recorder(gettext.NullTranslations):
        def gettext(self, message):
            untranslated.add(message)
            return message

        def ngettext(self, singular, plural, count):
            return self.gettext(singular)

    monkeypatch.setattr(czech, "_fallback", Recorder())
    pages = tour.everywhere(admin_user)
    assert untranslated <= {"Čeština"}

    # Text that never went through gettext shows by its words.
    known = vocabulary(PLACEHOLDER.sub(" ", text) for key, text in czech._catalog.items() if key)
    hosts = [str(preset.name) for group in PRESETS.values() for preset in group]
    known |= vocabulary([OWN_WORDS, *busy_shop.KINDS.values(), *hosts])
    foreign = {
        word: page.url
        for page in pages
        for word in vocabulary(NAME.sub(" ", text) for text in page.texts) - known
    }
    assert foreign == {}

    assert {page.url for page in pages if "xn--" in " ".join(page.texts)} == set()

    # A new page must be put on the tour's way.
    routes = {getattr(url, "name", None) for url in site.get_urls()} - {None}
    routes |= {url.name for admin in site._registry.values() for url in admin.urls}
    assert routes - {name for page in pages for name in page.routes} == NO_PAGES
