"""Sending a test mail, from the checklist or from an account's page."""

from django import forms
from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.utils.translation import gettext_lazy as _

from mailqueue.admin.forms import AddressField
from mailqueue.admin.pages import actor, button, page, way_back
from mailqueue.models import Account, QueueState, Shop, State
from mailqueue.permissions import CHANGE_SETTINGS
from mailqueue.sender import test_mail


class TestMailForm(forms.Form):
    sender = AddressField(label=_("From"), help_text=_("The address that the shop sends from."))
    recipient = AddressField(label=_("To"))

    def send(self, request: HttpRequest, account: str) -> bool:
        """False if it failed, and then the form has the reason among its errors."""
        if not self.is_valid():
            return False
        mail = test_mail.send(**self.cleaned_data, actor=actor(request), account=account)
        if mail.state == State.SENT:
            text = _("The mail server accepted the test mail. Its reply: %(reply)s")
            messages.success(request, text % {"reply": mail.reply})
        elif not mail.finished_at:
            messages.warning(request, _("A cap is full, so the test mail waits, first in line."))
        else:
            self.add_error(None, str(mail.explanation))
            if mail.reply:
                text = _("The test mail did not go through: %(reply)s")
                self.add_error(None, text % {"reply": mail.reply})
        return not self.errors


def prefilled_form(request: HttpRequest, shop: Shop) -> TestMailForm:
    own_address = getattr(request.user, "email", "")
    return TestMailForm(initial={"sender": shop.from_address, "recipient": own_address})


@button("test-mail/", "test_mail", CHANGE_SETTINGS)
def send(request: HttpRequest) -> HttpResponse | None:
    form = TestMailForm(request.POST)
    if form.send(request, Account.MAIN):
        return None
    context = {"test_form": form, "back": way_back(request), "main": QueueState.read().main}
    return page(request, "test_mail", title=_("Send a test mail"), **context)
