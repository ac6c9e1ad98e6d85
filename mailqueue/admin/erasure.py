"""Erasing one person, on their request."""

from collections.abc import Iterator

from django import forms
from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.urls import reverse
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy, ngettext

from mailqueue.admin.forms import AddressField
from mailqueue.admin.pages import actor, confirmation, is_confirmed, page, report_count, spend_token
from mailqueue.admin.site import site
from mailqueue.formats import counted, readable
from mailqueue.models import Shop
from mailqueue.permissions import ERASE
from mailqueue.queue import erasure_requests, mentions, privacy
from mailqueue.queue.person import Person

OUT_OF_TIME = gettext_lazy(
    "The mail could not all be searched in time, so nothing was erased. Try again in a while,"
    " or use the command “mailqueue erase”, which takes as long as it needs."
)


class EraseForm(forms.Form):
    address = AddressField(label=gettext_lazy("The person's address"))


@site.page("erase/", "erase", ERASE)
def erase(request: HttpRequest) -> HttpResponse:
    form = EraseForm(request.POST if request.method == "POST" else None)
    if form.is_valid():
        person = Person(form.cleaned_data["address"])
        if not spend_token(request):
            return redirect("admin:mailqueue_mail_changelist")
        try:
            keys = mentions.mails(person, privacy.SECONDS_IN_A_REQUEST)
        except mentions.OutOfTime:
            form.add_error("address", OUT_OF_TIME)
        else:
            if keys or privacy.has_traces(person) or shop_holds_mail():
                return erase_found(request, person, keys)
            form.add_error("address", _("Nothing was found for this address."))
    return page(request, "erase", title=_("Erase a person"), form=form)


def shop_holds_mail() -> bool:
    shop = Shop.load()
    return bool(shop.outbox_waiting or shop.outbox_refused)


def erase_found(request: HttpRequest, person: Person, keys: set[int]) -> HttpResponse:
    back, count = reverse("admin:mailqueue_mail_changelist"), len(keys)
    if is_confirmed(request):
        if request.POST.get("count", str(count)) == str(count):
            carry_out(request, person, keys)
            return redirect(back)
        messages.warning(request, _("This person's mail has changed since you were asked."))
    found = ngettext(
        "The queue has %(count)s mail to this address or naming it.",
        "The queue has %(count)s mails to this address or naming it.",
        count,
    )
    question = _("Erase %(address)s?") % {"address": readable(person.address)}
    note = _(
        "Their mail, log lines, and the shop's own mail about their orders are deleted for good."
        " Their waiting mail will not be sent."
    )
    notes = [found % counted(count), note, *exceptions(person)]
    return confirmation(request, question, *notes, button=_("Erase"), back=back, count=count)


def exceptions(person: Person) -> Iterator[str]:
    """What the count leaves out."""
    if count := len(person.carbon_copies):
        yield ngettext(
            "The address is also taken off %(count)s waiting mail, which still goes to others.",
            "The address is also taken off %(count)s waiting mails, which still go to others.",
            count,
        ) % counted(count)
    if person.is_the_shop:
        yield _(
            "This is the shop's own address. Mail to it alone is deleted, also about other people's"
            " orders. Mail that goes to others stays, and still gives the address."
        )
    elif shop_holds_mail():
        yield _("Mail that the shop has not handed over yet is erased at its next sync.")


def carry_out(request: HttpRequest, person: Person, keys: set[int]) -> None:
    if len(keys) <= erasure_requests.MOST_MAILS_AT_ONCE:
        report_count(request, "person_erased", privacy.erase(person.address, actor(request), keys))
        return
    privacy.tell_the_shop(person)
    erasure_requests.store(person, keys, actor(request))
    messages.success(request, _("So many mails take a while. They are deleted within an hour."))
