"""Fields and forms that take numbers and addresses as people type them."""

import re
from email.utils import parseaddr
from typing import Any

from django import forms
from django.db import models
from django.utils.translation import gettext_lazy as _

from mailqueue import addresses
from mailqueue.formats import number, readable

GROUPED_DIGITS = re.compile(r"[1-9]\d{0,2}([\s,.]\d{3})+")


def bare_address(text: str) -> str:
    """The address out of what was pasted, such as `Jana <jana@example.cz>` or a mailto: link."""
    text = text.strip().removeprefix("mailto:")
    return parseaddr(text)[1] if text.endswith(">") else text


class AddressField(forms.CharField):
    widget = forms.TextInput({"inputmode": "email", "autocapitalize": "none"})

    def prepare_value(self, value: Any) -> Any:
        return value and readable(value)

    def clean(self, value: Any) -> str:
        try:
            return addresses.clean(bare_address(super().clean(value)))
        except ValueError:
            raise forms.ValidationError(_("Enter one address, such as name@example.com.")) from None


class AddressesField(forms.CharField):
    """Any number of addresses, as a sorted list in lower case."""

    widget = forms.Textarea({"rows": 2, "autocapitalize": "none"})

    def prepare_value(self, value: Any) -> Any:
        return readable("\n".join(value)) if isinstance(value, list) else value

    def to_python(self, value: Any) -> Any:
        parts = re.split(r"[,;\n]|(?<=>)", self.prepare_value(value) or "")
        words = (word for part in parts for word in bare_address(part).split())
        return sorted({AddressField().clean(word).lower() for word in words})


class CountField(forms.IntegerField):
    """Whatever is wrong with the number, the message gives its whole range."""

    widget = forms.TextInput({"inputmode": "numeric"})
    advice = _("Enter a whole number from %(low)s to %(high)s.")

    def __init__(self, low: int, high: int, **options: Any) -> None:
        super().__init__(min_value=low, max_value=high, **options)
        self.range = {"low": low, "high": high}

    def to_python(self, value: Any) -> int | None:
        text = "" if value is None else str(value).strip()
        # Django would read a Czech 1.000 as one.
        digits = re.sub(r"\D", "", text) if GROUPED_DIGITS.fullmatch(text) else text
        return super().to_python(digits)

    def clean(self, value: Any) -> Any:
        try:
            return super().clean(value)
        except forms.ValidationError:
            ends = {name: number(end) for name, end in self.range.items()}
            raise forms.ValidationError(self.advice % ends) from None


class CapField(CountField):
    """A cap that can be off. That is stored as 0, and shown as an empty field."""

    advice = _("Enter a whole number from %(low)s to %(high)s, or nothing for no cap.")

    def __init__(self, low: int, high: int, **options: Any) -> None:
        super().__init__(max(low, 1), high, **options | {"required": False})

    def prepare_value(self, value: Any) -> Any:
        return value or ""

    def to_python(self, value: Any) -> int | None:
        return super().to_python(value) or None

    def clean(self, value: Any) -> Any:
        return super().clean(value) or 0


def field_for(field: Any, count: type[CountField] = CountField, **options: Any) -> forms.Field:
    """The form's field for a model's. A number takes its range from the model's validators."""
    if not isinstance(field, models.IntegerField):
        return field.formfield(**options)  # type: ignore[no-any-return]
    low, high = (validator.limit_value for validator in field.validators[:2])  # type: ignore[attr-defined]
    return count(low, high, **{"label": field.verbose_name, "help_text": field.help_text} | options)


class ChangesForm(forms.BaseForm):
    """Posts the values that it was shown with, so that an old page undoes nobody's change."""

    def __init__(self, *args: Any, **options: Any) -> None:
        super().__init__(*args, **options)
        for field in self.fields.values():
            field.show_hidden_initial = not isinstance(field.widget, forms.PasswordInput)

    @property
    def changes(self) -> dict[str, Any]:
        return {name: self.cleaned_data[name] for name in self.changed_data}
