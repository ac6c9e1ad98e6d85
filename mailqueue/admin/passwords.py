"""Setting passwords, and forgetting the wrong ones after a login."""

from typing import Any

from axes.helpers import get_client_ip_address
from axes.utils import reset
from django.contrib import messages
from django.contrib.auth import update_session_auth_hash, user_logged_in
from django.contrib.auth.forms import PasswordChangeForm, SetPasswordForm
from django.contrib.auth.models import User
from django.dispatch import receiver
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.urls import reverse
from django.utils.translation import gettext as _

from mailqueue import log, texts
from mailqueue.admin.pages import actor, page
from mailqueue.admin.site import site


@site.page("password_change/", "password_change")
def change_own(request: HttpRequest) -> HttpResponse:
    return set_password(request, PasswordChangeForm, request.user, reverse("admin:index"))


@site.page("auth/user/<int:pk>/password/", "auth_user_password_change", "auth.change_user")
def change_anothers(request: HttpRequest, pk: int) -> HttpResponse:
    back = reverse("admin:auth_user_change", args=[pk])
    return set_password(request, SetPasswordForm, get_object_or_404(User, pk=pk), back)


def set_password(
    request: HttpRequest, form_class: type[SetPasswordForm], user: Any, back: str
) -> HttpResponse:
    """Django's own page also offers to disable the password, which can lock everybody out."""
    form = form_class(user, request.POST if request.method == "POST" else None)
    if not form.is_valid():
        title = _("A new password for %(user)s") % {"user": user.username}
        return page(request, "password", title=title, form=form, way_back=back)
    form.save()
    update_session_auth_hash(request, user)
    log.info("user_password", actor=actor(request), user=user.username)
    messages.success(request, texts.text("user_password", {"user": user.username}))
    return redirect(back)


@receiver(user_logged_in)
def forget_wrong_passwords(request: HttpRequest, user: User, **details: Any) -> None:
    """This user's alone: AXES_RESET_ON_SUCCESS would clear the guesses at a colleague's too."""
    reset(ip=get_client_ip_address(request), username=user.username)
