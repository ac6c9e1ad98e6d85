"""The part of an account's form that gives its mail server and login."""

from contextlib import suppress
from ipaddress import ip_address
from typing import Any

import idna
from django import forms
from django.utils.translation import gettext_lazy as _

from mailqueue.admin.forms import CountField, field_for
from mailqueue.bounces.locations import is_loopback
from mailqueue.models import Account
from mailqueue.models.connection import PORTS, Login, Security

AS_TYPED = {"autocapitalize": "none", "autocomplete": "off", "spellcheck": "false"}


def account_field(name: str, **options: Any) -> Any:
    return field_for(Account._meta.get_field(name), **options)


def secret_field(**options: Any) -> forms.CharField:
    # "new-password" stops the browser from filling in the password of this admin.
    widget = forms.PasswordInput({"autocomplete": "new-password"})
    return forms.CharField(required=False, max_length=1000, widget=widget, **options)


class ServerForm(forms.Form):
    host = account_field("host", widget=forms.TextInput(AS_TYPED))
    port = CountField(1, 65535, label=_("port"), required=False)
    security = account_field("security")
    login = account_field("login")
    user = account_field(
        "user", widget=forms.TextInput(AS_TYPED), help_text=_("Usually the mailbox's address.")
    )
    password = secret_field(label=_("Password"), strip=False)
    client_id = account_field("client_id", widget=forms.TextInput(AS_TYPED))
    client_secret = secret_field(label=_("client secret"))
    tenant = forms.RegexField(
        r"^[A-Za-z0-9][A-Za-z0-9.-]*$",
        label=_("tenant ID"),
        max_length=255,
        strip=True,
        required=False,
        widget=forms.TextInput(AS_TYPED),
        help_text=_("It is on the overview of your app registration."),
    )

    def clean_host(self) -> str:
        host = self.cleaned_data["host"]
        with suppress(ValueError):
            return host and str(ip_address(host))
        try:
            return idna.encode(host.rstrip("."), uts46=True).decode()
        except UnicodeError:
            text = _("Enter only the server's name, such as smtp.example.com.")
            raise forms.ValidationError(text) from None

    def check_server(self, is_required: bool) -> None:
        """Once each field is valid by itself."""
        values = self.cleaned_data
        needed = ["host"] if is_required or values["user"] else []
        if values["login"] != Login.PASSWORD:
            needed = ["host", "user", "client_id"]
            needed += ["tenant"] if values["login"] == Login.MICROSOFT else []
            if values["security"] == Security.NONE and not is_loopback(values["host"]):
                self.add_error("security", _("OAuth needs an encrypted connection."))
        elif values["password"]:
            needed = ["host", "user"]
        if values["port"] == PORTS[Security.TLS] and values.get("security") != Security.TLS:
            self.add_error("security", _("Port 465 needs SSL/TLS."))
        if values["host"] and not values["port"] and not self.errors:
            values["port"] = PORTS[values["security"]]
            self.changed_data.append("port")
        for name in needed:
            if not values[name]:
                self.add_error(name, self.fields[name].error_messages["required"])

    @property
    def secret_name(self) -> str:
        """The page hides the other one."""
        return "password" if self["login"].value() == Login.PASSWORD else "client_secret"
