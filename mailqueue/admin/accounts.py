"""The list of sending accounts, and removing one."""

from typing import Any

from django.contrib import admin, messages
from django.core.exceptions import ValidationError
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.utils.html import format_html
from django.utils.translation import gettext_lazy as _

from mailqueue import tasks, texts
from mailqueue.accounts import logins, removal
from mailqueue.admin.account_page import url_of
from mailqueue.admin.lists import ListAdmin, badge, with_note
from mailqueue.admin.pages import actor, button, confirmation, is_confirmed
from mailqueue.admin.site import site
from mailqueue.formats import number, readable
from mailqueue.models import Account
from mailqueue.permissions import CHANGE_SETTINGS, VIEW_SETTINGS

CAP_TEXTS = {
    "per_minute": _("%(cap)s a minute"),
    "per_hour": _("%(cap)s an hour"),
    "per_day": _("%(cap)s a day"),
}


@admin.register(Account, site=site)
class AccountAdmin(ListAdmin):
    """The form is not the stock one, whose transaction would stay open during a test mail."""

    change_list_template = "mailqueue/accounts.html"
    list_display = ["account", "server", "caps"]
    ordering = ["pk"]
    actions = None

    def changelist_view(self, request: HttpRequest, extra_context: Any = None) -> Any:
        return super().changelist_view(request, {"title": _("Sending accounts")})

    def has_view_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return any(map(request.user.has_perm, [VIEW_SETTINGS, CHANGE_SETTINGS]))

    def has_delete_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        """There is no stock page for that: see `remove`."""
        return False

    @admin.display(description=_("account"))
    def account(self, account: Account) -> str:
        link = format_html('<a href="{}">{}</a>', url_of(account), account.name)
        return with_note(link, account.get_use_display())

    @admin.display(description=_("Mail server"))
    def server(self, account: Account) -> str:
        if fault := logins.known_fault(account):
            note = texts.text(fault)
        elif account.hold_since:
            note = badge("failed", _("On hold"))
        elif account.tested_domains:
            note = _("Tested for %(domains)s") % {
                "domains": readable(", ".join(account.tested_domains))
            }
        else:
            note = "" if account.name == Account.MAIN else badge("pending", _("Not tested"))
        return with_note(readable(logins.address_of(account).host), note)

    @admin.display(description=_("Caps"))
    def caps(self, account: Account) -> str:
        caps = {text: getattr(account, name) for name, text in CAP_TEXTS.items()}
        return ", ".join(text % {"cap": number(cap)} for text, cap in caps.items() if cap)


@button("mailqueue/account/<int:pk>/remove/", "remove_account", CHANGE_SETTINGS)
def remove(request: HttpRequest, pk: int) -> HttpResponse:
    account = get_object_or_404(Account, pk=pk)
    if not is_confirmed(request):
        question = _("Remove the account “%(account)s”?") % {"account": account.name}
        note = _("No mail is lost. What was routed to it will go through the main account.")
        return confirmation(request, question, note, button=_("Remove the account"))
    try:
        removal.remove(account, actor(request))
        messages.success(request, texts.text("account_removed", {"account": account.name}))
    except ValidationError as error:
        messages.error(request, error.message)
    tasks.wake()
    return redirect("admin:mailqueue_account_changelist")
