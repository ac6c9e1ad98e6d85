"""Fields and forms that take numbers and addresses as people type them."""

import re
from email.utils import parseaddr
from typing import Any

from django import forms
from django.utils.translation import gettext_lazy as _

from mailqueue import addresses

GROUPED_DIGITS = re.compile(r"[1-9]\d{0,2}([\s,.]\d{3})+")


def bare_address(text: str) -> str:
    """The address out of what was pasted, such as `Jana <jana@example.cz>` or a mailto: link."""
    text = text.strip().removeprefix("mailto:")
    return parseaddr(text)[1] if text.endswith(">") else text


class AddressField(forms.CharField):
    widget = forms.TextInput({"inputmode": "email", "autocapitalize": "none"})

    def clean(self, value: Any) -> str:
        try:
            return addresses.clean(bare_address(super().clean(value)))
        except ValueError:
            raise forms.ValidationError(_("Enter one address, such as name@example.com.")) from None


class CountField(forms.IntegerField):
    widget = forms.TextInput({"inputmode": "numeric"})

    def to_python(self, value: Any) -> int | None:
        text = "" if value is None else str(value).strip()
        # Django would read a Czech 1.000 as one.
        digits = re.sub(r"\D", "", text) if GROUPED_DIGITS.fullmatch(text) else text
        return super().to_python(digits)


class TestMailForm(forms.Form):
    sender = AddressField(label=_("From"), help_text=_("The address that the shop sends from."))
    recipient = AddressField(label=_("To"))


class EraseForm(forms.Form):
    address = AddressField(label=_("The person's address"))
