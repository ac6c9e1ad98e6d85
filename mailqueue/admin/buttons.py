"""The buttons that stop and start the queue."""

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from mailqueue import controls, restore, status
from mailqueue.admin.acting import action, actor, confirmation, is_confirmed
from mailqueue.groups import CHANGE_SETTINGS, OPERATE
from mailqueue.templatetags.mailqueue import number


@action(OPERATE)
def pause(request: HttpRequest) -> None:
    controls.pause(actor(request))


@action(OPERATE)
def resume(request: HttpRequest) -> HttpResponse | None:
    if (count := revived_count()) and not is_confirmed(request):
        question = ngettext(
            "Send %(count)s mail that may have gone already?",
            "Send %(count)s mails that may have gone already?",
            count,
        )
        return confirmation(
            request,
            question % {"count": number(count)},
            _("Some customers may get a mail twice."),
            button=_("Send"),
        )
    controls.resume(actor(request))
    return None


@action(OPERATE)
def cancel_revived(request: HttpRequest) -> HttpResponse | None:
    if (count := revived_count()) and not is_confirmed(request):
        question = ngettext(
            "Cancel %(count)s mail that may have gone already?",
            "Cancel %(count)s mails that may have gone already?",
            count,
        )
        return confirmation(
            request,
            question % {"count": number(count)},
            _("Newer mail will be sent. You can still retry a cancelled mail."),
            button=_("Cancel mail"),
        )
    controls.cancel_revived(actor(request))
    return None


def revived_count() -> int:
    gate = status.read_gate()
    return restore.revived(gate, gate.restored_through).count() if gate.restored_through else 0


@action(OPERATE)
def run_now(request: HttpRequest) -> None:
    controls.probe_now()
    messages.success(request, _("Mail that is due goes as soon as the caps allow."))


@action(CHANGE_SETTINGS)
def switch_on(request: HttpRequest) -> None:
    controls.switch_on(actor(request))


@action(CHANGE_SETTINGS)
def switch_off(request: HttpRequest) -> None:
    controls.switch_off(actor(request))


@action(CHANGE_SETTINGS)
def switch_off_now(request: HttpRequest) -> HttpResponse | None:
    if not is_confirmed(request):
        return confirmation(
            request,
            _("Switch the queue off now?"),
            _(
                "Within a minute the shop will send new mail itself, with no cap. Mail that is"
                " already waiting still goes from here, so the two together may exceed the"
                " host's limit."
            ),
            button=_("Switch off now"),
        )
    controls.switch_off(actor(request), now=True)
    return None
