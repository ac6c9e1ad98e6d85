"""Retry, Send again, Send next and Cancel, for a selection or for one mail."""

from collections.abc import Callable
from typing import Any

from django.contrib import admin, messages
from django.contrib.admin.helpers import ACTION_CHECKBOX_NAME
from django.db.models import Count, Max
from django.http import Http404, HttpRequest, HttpResponse
from django.utils.translation import gettext_lazy as _
from django.utils.translation import ngettext

from mailqueue import tasks
from mailqueue.admin.action_table import ACTIONS, Action
from mailqueue.admin.pages import (
    actor,
    button,
    confirmation,
    is_confirmed,
    report_count,
    spend_token,
    way_back,
)
from mailqueue.formats import counted
from mailqueue.models import Mail, MailQuerySet
from mailqueue.permissions import OPERATE

NAMED_MAILS = 5


def ask(
    request: HttpRequest, chosen: Action, mails: MailQuerySet, back: str
) -> HttpResponse | None:
    suited = chosen.suits(mails).aggregate(count=Count("pk"), through=Max("pk"))
    if not (count := suited["count"]):
        refusal = _("None of the chosen mail was changed.")
        messages.warning(request, f"{refusal} {chosen.note}")
        return None
    notes = [*named(chosen.suits(mails), count), chosen.note]
    if rest := mails.count() - count:
        text = ngettext(
            "%(count)s other chosen mail stays as it is.",
            "%(count)s other chosen mails stay as they are.",
            rest,
        )
        notes.append(text % counted(rest))
    # Mail that arrives while staff read the question is not part of their answer.
    question, fields = chosen.question % counted(count), {"through": suited["through"]}
    return confirmation(request, question, *notes, button=chosen.label, back=back, **fields)


def named(mails: MailQuerySet, count: int) -> list[Any]:
    """A line for each of the first few of these `count` mails, for a confirmation."""
    lines = [description(mail) for mail in mails[:NAMED_MAILS]]
    more = count - len(lines)
    return [*lines, _("… and %(count)s more.") % counted(more)] if more > 0 else lines


def description(mail: Mail) -> str:
    recipients = ", ".join(to.address for to in mail.recipients.all())
    return _("“%(subject)s” to %(recipients)s") % {
        "subject": mail.subject or _("(no subject)"),
        "recipients": recipients,
    }


def with_ticks(request: HttpRequest) -> str:
    """The list's address, from which selection.js ticks the same mail again."""
    every_page = ["all"] if request.POST.get("select_across") == "1" else []
    ticked = ",".join(every_page + request.POST.getlist(ACTION_CHECKBOX_NAME))
    # The confirmation is at the list's address. The "&" makes this one differ, so that it loads.
    return f"{request.path}?{request.META['QUERY_STRING']}&#ticked={ticked}"


def run(request: HttpRequest, chosen: Action, mails: MailQuerySet) -> None:
    if (through := request.POST.get("through", "")).isdecimal():
        mails = mails.filter(pk__lte=int(through))
    report_count(request, chosen.log_code, chosen.run(mails, actor(request)))


def for_the_list(name: str, chosen: Action) -> Callable[..., HttpResponse | None]:
    @admin.action(description=chosen.label, permissions=["operate"])
    def act(model_admin: Any, request: HttpRequest, mails: Any) -> HttpResponse | None:
        if not is_confirmed(request):
            return ask(request, chosen, mails, with_ticks(request))
        if spend_token(request):
            run(request, chosen, mails)
            tasks.wake()
        return None

    act.__name__ = name
    return act


FOR_THE_LIST = [for_the_list(name, chosen) for name, chosen in ACTIONS.items()]


@button("mailqueue/mail/<int:pk>/act/", "act_on_mail", OPERATE)
def act_on_one(request: HttpRequest, pk: int) -> HttpResponse | None:
    if not (chosen := ACTIONS.get(request.POST.get("action", ""))):
        raise Http404
    mails = Mail.objects.filter(pk=pk)
    if chosen.always_asks and not is_confirmed(request):
        return ask(request, chosen, mails, way_back(request))
    run(request, chosen, mails)
    return None
