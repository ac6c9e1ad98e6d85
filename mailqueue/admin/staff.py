"""Staff accounts, each made in one short form."""

from functools import partial
from typing import Any

from django.contrib import admin
from django.contrib.auth.admin import UserAdmin
from django.contrib.auth.models import Group, User
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse
from django.urls import URLPattern, reverse
from django.utils.html import format_html
from django.utils.translation import gettext_lazy as _

from mailqueue import log, permissions
from mailqueue.admin import sessions
from mailqueue.admin.pages import actor
from mailqueue.admin.roles import ADMINISTRATOR, ROLES, NewStaffForm, StaffForm, role_of
from mailqueue.admin.site import site
from mailqueue.formats import when

# Django's pages that are kept. `passwords` sets a password, and the log has a user's history.
PAGES = {f"auth_user_{name}" for name in ("changelist", "add", "change", "delete")}


@admin.register(User, site=site)
class StaffAdmin(UserAdmin):
    form, add_form = StaffForm, NewStaffForm
    add_form_template = None
    add_fieldsets = [(None, {"fields": ["username", "password1", "password2", "role", "rights"]})]
    fieldsets = [
        (None, {"fields": ["username", "new_password", "email", "role", "rights", "is_active"]})
    ]
    readonly_fields = ["new_password"]
    list_display = ["username", "role", "is_active", "last_seen"]
    list_filter = search_fields = sortable_by = ()

    def get_urls(self) -> list[URLPattern]:
        return [url for url in super().get_urls() if url.name in PAGES]

    def get_queryset(self, request: HttpRequest) -> QuerySet:
        return super().get_queryset(request).prefetch_related("groups")

    def changelist_view(self, request: HttpRequest, extra_context: Any = None) -> HttpResponse:
        return super().changelist_view(request, {"title": _("Staff")})

    def has_delete_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        """The log names staff, so one who leaves is made inactive and their name is not reused."""
        return False

    def render_change_form(
        self, request: HttpRequest, context: dict, *args: Any, **kwargs: Any
    ) -> Any:
        context |= {"title": context["subtitle"] or _("Add a user"), "subtitle": None}
        return super().render_change_form(request, context, *args, **kwargs)

    @admin.display(description=_("Password"))
    def new_password(self, user: User) -> str:
        url = reverse("admin:auth_user_password_change", args=[user.pk])
        return format_html('<a href="{}">{}</a>', url, _("Set a new password"))

    @admin.display(description=_("Last login"))
    def last_seen(self, user: User) -> str | None:
        return when(user.last_login) if user.last_login else None

    @admin.display(description=_("Role"))
    def role(self, user: User) -> Any:
        return ROLES[role][0] if (role := role_of(user)) else None

    def save_model(self, request: HttpRequest, obj: User, form: Any, change: bool) -> None:
        role = form.cleaned_data["role"]
        log_changes(form, actor(request))
        if change and obj.is_active != form.initial["is_active"]:
            sessions.log_out_everywhere(obj)
        obj.is_staff, obj.is_superuser = True, role == ADMINISTRATOR
        obj.save()
        obj.groups.set(Group.objects.filter(name=role))
        obj.user_permissions.set(permissions.named(*form.cleaned_data["rights"]))

    def response_add(self, request: HttpRequest, obj: User, post_url_continue: Any = None) -> Any:
        """Back to the list: the first form has asked for everything."""
        return admin.ModelAdmin.response_add(self, request, obj, post_url_continue)


def log_changes(form: Any, actor: str) -> None:
    old, new = form.initial, form.cleaned_data
    write = partial(log.info, actor=actor, user=new["username"])
    if isinstance(form, NewStaffForm):
        write("user_added", role=new["role"])
        old = new | {"rights": []}
    for name in ("username", "email"):
        if old.get(name) != new.get(name):
            write("user_changed", setting=name, old=old[name], new=new[name])
    if old["role"] != new["role"]:
        write("user_role", role=new["role"])
    if old.get("is_active") != new.get("is_active"):
        write("user_reactivated" if new["is_active"] else "user_deactivated")
    for right in sorted({*old["rights"]} ^ {*new["rights"]}):
        write("user_right_given" if right in new["rights"] else "user_right_taken", right=right)
