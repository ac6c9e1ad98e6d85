"""An account's page. Its test and Connect buttons save it first, so nothing typed is lost."""

from typing import Any

from django.contrib import messages
from django.core.exceptions import PermissionDenied
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.urls import reverse
from django.utils.translation import gettext as _

from mailqueue.accounts import logins
from mailqueue.accounts.presets import PRESETS
from mailqueue.admin import connect
from mailqueue.admin.account_form import AccountForm
from mailqueue.admin.pages import actor, page
from mailqueue.admin.site import site
from mailqueue.admin.test_mail import TestMailForm, prefilled_form
from mailqueue.models import Account, Shop
from mailqueue.monitoring.problems import of_logins
from mailqueue.permissions import CHANGE_SETTINGS, VIEW_SETTINGS
from mailqueue.smtp import causes


def url_of(account: Account) -> str:
    return reverse("admin:mailqueue_account_change", args=[account.pk])


@site.page("mailqueue/account/add/", "mailqueue_account_add", CHANGE_SETTINGS)
def add(request: HttpRequest) -> HttpResponse:
    return edit(request, None)


@site.page("mailqueue/account/<int:pk>/change/", "mailqueue_account_change", VIEW_SETTINGS)
def change(request: HttpRequest, pk: int) -> HttpResponse:
    return edit(request, get_object_or_404(Account, pk=pk))


def edit(request: HttpRequest, account: Account | None) -> HttpResponse:
    if request.method != "POST":
        return show(request, AccountForm(None, account))
    if not request.user.has_perm(CHANGE_SETTINGS):
        raise PermissionDenied
    form = AccountForm(request.POST, account)
    test = TestMailForm(request.POST) if "test" in request.POST else None
    if not (saved := form.save(actor(request))):
        messages.error(request, _("Nothing was saved. Correct the marked values."))
        if "host" in form.fields and form[form.secret_name].data:
            form.add_error(form.secret_name, _("Type it again: it is never sent back to a page."))
        return show(request, form, test)
    messages.success(request, _("The account was saved."))
    for text in form.warnings(saved):
        messages.warning(request, text)
    if "connect" in request.POST and saved.uses_oauth:
        return connect.begin(request, saved)
    if test and not test.send(request, saved.name):
        messages.error(request, _("No test mail was sent. The reason is below."))
        return show(request, AccountForm(None, Account.objects.get(pk=saved.pk)), test)
    return redirect(url_of(saved))


def show(request: HttpRequest, form: AccountForm, test: TestMailForm | None = None) -> HttpResponse:
    account, shop = form.account, Shop.load()
    context: dict[str, Any] = {
        "title": _("Add an account"),
        "form": form,
        "test_form": test or prefilled_form(request, shop),
        "presets": PRESETS.items(),
        "redirect_uri": connect.redirect_uri(request),
    }
    if account:
        context |= {
            "title": _("Account “%(account)s”") % {"account": account.name},
            "account": account,
            "address": logins.address_of(account),
            "problem": of_logins.of_account(account, shop.from_address),
            "hold_cause": causes.explain(account.hold_cause),
            "is_connected": account.grant and not logins.known_fault(account),
        }
    return page(request, "account", **context)
