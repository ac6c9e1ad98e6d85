"""Erasing one person, on their request."""

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.urls import reverse
from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from mailqueue import privacy, wording
from mailqueue.admin.acting import actor, confirmation, is_confirmed, page, require
from mailqueue.admin.forms import EraseForm
from mailqueue.groups import ERASE
from mailqueue.templatetags.mailqueue import number


def erase(request: HttpRequest) -> HttpResponse:
    require(request, ERASE)
    form = EraseForm(request.POST if request.method == "POST" else None)
    back = reverse("admin:mailqueue_mail_changelist")
    if not form.is_valid():
        return page(request, "erase", title=_("Erase a person"), form=form)
    address = form.cleaned_data["address"]
    if is_confirmed(request):
        count = privacy.erase(address, actor(request))
        messages.success(request, wording.text("person_erased", {"count": number(count)}))
        return redirect(back)
    count = privacy.mails_to(address).count()
    found = ngettext(
        "The queue has %(count)s mail to this address.",
        "The queue has %(count)s mails to this address.",
        count,
    )
    return confirmation(
        request,
        _("Erase %(address)s?") % {"address": address},
        found % {"count": number(count)},
        _(
            "Their mail, log lines, and the shop's own mail about their orders are deleted for"
            " good. Their waiting mail will not be sent."
        ),
        button=_("Erase"),
        back=back,
    )
