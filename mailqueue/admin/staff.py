"""Staff accounts: a name, a password, a role, and the rights that no role has."""

from typing import Any

from django import forms
from django.contrib import admin
from django.contrib.auth.admin import UserAdmin
from django.contrib.auth.forms import UserChangeForm, UserCreationForm
from django.contrib.auth.models import Group, User
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse
from django.utils.translation import gettext_lazy as _

from mailqueue import groups
from mailqueue.admin.site import site

ADMINISTRATOR = "administrator"
ROLES = {
    groups.VIEWERS: (_("Viewer"), _("sees the dashboard, the mail list and the log")),
    groups.OPERATORS: (_("Operator"), _("can also retry, cancel, pause and clear the log")),
    ADMINISTRATOR: (_("Administrator"), _("can do everything, and add staff")),
}
RIGHTS = {
    groups.READ_BODY: _("Read the content of mails"),
    groups.CHANGE_SETTINGS: _("Change the settings, and see the shop's secret"),
    groups.ERASE: _("Erase a person's data"),
}


def role_of(user: User) -> str | None:
    names = {ADMINISTRATOR} if user.is_superuser else {group.name for group in user.groups.all()}
    return next((role for role in reversed(ROLES) if role in names), None)


class AccessForm(forms.ModelForm):
    role = forms.ChoiceField(
        label=_("Role"),
        choices=lambda: [(role, f"{name}: {scope}") for role, (name, scope) in ROLES.items()],
        initial=groups.OPERATORS,
        widget=forms.RadioSelect,
    )
    rights = forms.MultipleChoiceField(
        label=_("May also"), choices=RIGHTS, required=False, widget=forms.CheckboxSelectMultiple
    )


class NewStaffForm(AccessForm, UserCreationForm):
    pass


class StaffForm(AccessForm, UserChangeForm):
    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        held = self.instance.user_permissions.values_list("codename", flat=True)
        self.initial["role"] = role_of(self.instance)
        self.initial["rights"] = [f"mailqueue.{codename}" for codename in held]

    def clean(self) -> dict[str, Any] | None:
        stays = (
            self.cleaned_data.get("is_active") and self.cleaned_data.get("role") == ADMINISTRATOR
        )
        others = User.objects.filter(is_superuser=True, is_active=True).exclude(pk=self.instance.pk)
        if self.instance.is_superuser and not stays and not others.exists():
            self.add_error("role", _("Make somebody else an administrator first."))
        return super().clean()


@admin.register(User, site=site)
class StaffAdmin(UserAdmin):
    form, add_form = StaffForm, NewStaffForm
    add_form_template = None
    add_fieldsets = [(None, {"fields": ["username", "password1", "password2", "role", "rights"]})]
    fieldsets = [
        (None, {"fields": ["username", "password", "email", "role", "rights", "is_active"]})
    ]
    list_display = ["username", "role", "is_active", "last_login"]
    list_filter = search_fields = ()

    def get_queryset(self, request: HttpRequest) -> QuerySet:
        return super().get_queryset(request).prefetch_related("groups")

    def changelist_view(self, request: HttpRequest, extra_context: Any = None) -> HttpResponse:
        return super().changelist_view(request, {"title": _("Staff")})

    def has_delete_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return obj != request.user and super().has_delete_permission(request, obj)

    @admin.display(description=_("Role"))
    def role(self, user: User) -> Any:
        return ROLES[role][0] if (role := role_of(user)) else None

    def save_model(self, request: HttpRequest, obj: User, form: Any, change: bool) -> None:
        role = form.cleaned_data["role"]
        obj.is_staff, obj.is_superuser = True, role == ADMINISTRATOR
        obj.save()
        obj.groups.set(Group.objects.filter(name=role))
        obj.user_permissions.set(groups.permissions(*form.cleaned_data["rights"]))

    def response_add(self, request: HttpRequest, obj: User, post_url_continue: Any = None) -> Any:
        """Back to the list: the first form has asked for everything."""
        return admin.ModelAdmin.response_add(self, request, obj, post_url_continue)
