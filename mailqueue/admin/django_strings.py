"""Django's strings on our pages that its own Czech lacks, named here to be in our catalogue."""

from django.utils.translation import gettext_lazy, ngettext_lazy

STRINGS = [
    gettext_lazy("Error:"),
    ngettext_lazy(
        "This password is too short. It must contain at least %d character.",
        "This password is too short. It must contain at least %d characters.",
    ),
]
