"""The three forms that the settings page saves together."""

from collections.abc import Iterator
from typing import Any

from django import forms
from django.db import models

from mailqueue import controls, restock
from mailqueue.admin.forms import CountField
from mailqueue.models import Kind, Notifier, Priority, Settings


class SettingsForm(forms.ModelForm):
    class Meta:
        model = Settings
        fields = [f.name for f in Settings._meta.fields if f.editable and f.name != "mode"]
        field_classes = {
            field.name: CountField
            for field in Settings._meta.fields
            if isinstance(field, models.IntegerField)
        }

    def apply(self, actor: str) -> None:
        controls.change_settings(self.cleaned_data, actor)


class KindsForm(forms.Form):
    """Handled and Priority, for each kind."""

    def __init__(self, data: Any = None) -> None:
        super().__init__(data)
        kinds = Kind.objects.exclude(key=Kind.TEST)
        # A kind that appeared after the page was shown must not be read as unticked.
        self.kinds = [kind for kind in kinds if data is None or f"priority_{kind.pk}" in data]
        for kind in self.kinds:
            self.fields[f"handled_{kind.pk}"] = forms.BooleanField(
                required=False, initial=kind.handled
            )
            self.fields[f"priority_{kind.pk}"] = forms.TypedChoiceField(
                choices=Priority.choices[1:], coerce=int, initial=kind.priority
            )
            for name in ("handled", "priority"):
                widget = self.fields[f"{name}_{kind.pk}"].widget
                widget.attrs["aria-labelledby"] = f"kinds-{name} kind-{kind.pk}"

    def rows(self) -> Iterator[tuple[Kind, forms.BoundField, forms.BoundField]]:
        for kind in sorted(self.kinds, key=lambda kind: (not kind.handled, str(kind).casefold())):
            yield kind, self[f"handled_{kind.pk}"], self[f"priority_{kind.pk}"]

    def apply(self, actor: str) -> None:
        for kind, handled, priority in self.rows():
            chosen = {
                "handled": self.cleaned_data[handled.name],
                "priority": self.cleaned_data[priority.name],
            }
            controls.change_kind(kind, chosen, actor)


class NotifiersForm(forms.Form):
    """A switch for each back-in-stock plugin that is active in the shop."""

    def __init__(self, data: Any = None) -> None:
        super().__init__(data)
        active = Notifier.objects.filter(active=True)
        self.notifiers = {
            f"notifier_{notifier.pk}": notifier
            for notifier in active
            if data is None or f"shown_notifier_{notifier.pk}" in data
        }
        for name, notifier in self.notifiers.items():
            self.fields[name] = forms.BooleanField(
                label=str(notifier),
                required=False,
                initial=notifier.enabled,
                help_text=notifier.declines,
            )

    def apply(self, actor: str) -> None:
        for name, notifier in self.notifiers.items():
            if self.cleaned_data[name] != notifier.enabled:
                restock.switch(notifier, self.cleaned_data[name], actor)
