"""Who may see and do what."""

import pytest
from django.contrib.auth.models import Group, User
from django.test import Client

from mailqueue import permissions
from mailqueue.admin.urls import site
from mailqueue.models import Kind, LogEntry, Mail, QueueState, State
from tests.admin.pages import (
    ACCOUNTS,
    CZECH,
    KINDS,
    LOG,
    MAILS,
    SETTINGS,
    STAFF,
    act,
    fields,
    page_of,
    words,
)
from tests.support.factories import MailFactory

PAGES = [
    "/admin/",
    "/admin/live/",
    MAILS,
    f"{MAILS}export/",
    LOG,
    KINDS,
    ACCOUNTS,
    f"{ACCOUNTS}1/change/",
    SETTINGS,
    f"{SETTINGS}mode/",
]
BUTTONS = {
    permissions.OPERATE: [
        "pause",
        "resume",
        "run-now",
        "cancel-revived",
        "dismiss-advice/main",
        "mailqueue/mail/1/act",
    ],
    permissions.CLEAR_LOG: ["clear-log"],
    permissions.ERASE: ["erase"],
    permissions.CHANGE_SETTINGS: [
        *("switch-on", "switch-off", "switch-off-now", "test-mail", "test-alert"),
        *("keep-caps", "pair", "connected", "mailqueue/settings", "mailqueue/account/add"),
        *("mailqueue/account/1/change", "mailqueue/account/1/remove"),
    ],
}
PASSWORD = "correct horse battery"


@pytest.mark.parametrize("url", PAGES)
def test_a_page_needs_a_login_and_a_group(client, log_in, viewer, url):
    assert client.get(url).url.startswith("/admin/login/")
    assert log_in(None).get(url).status_code == 403
    assert viewer.get(url).status_code == 200


@pytest.mark.parametrize("needed", BUTTONS)
def test_a_button_needs_its_own_permission(log_in, needed):
    staff = log_in(permissions.VIEWERS, *(BUTTONS.keys() - {needed}), permissions.READ_BODY)
    for name in BUTTONS[needed]:
        assert staff.post(f"/admin/{name}/", {"confirmed": "yes"}).status_code == 403, name


def test_no_button_acts_on_a_get_or_without_its_token(admin_user):
    staff = Client(enforce_csrf_checks=True)
    staff.force_login(admin_user)
    for name in (name for names in BUTTONS.values() for name in names):
        staff.get(f"/admin/{name}/", {"confirmed": "yes"})
        assert "This form has expired" in words(staff.post(f"/admin/{name}/", {"confirmed": "yes"}))
    assert not LogEntry.objects.exists()


def test_a_viewer_cannot_act_through_the_list(viewer):
    mail = MailFactory()
    act(viewer, "cancel", mail)
    viewer.post(MAILS, {"action": "cancel", "_selected_action": mail.pk, "confirmed": "yes"})
    assert Mail.objects.get().state == State.PENDING
    assert "Cancel mail" not in words(viewer.get(MAILS)) + words(viewer.get(page_of(mail)))


def test_a_viewer_cannot_change_a_kind(viewer):
    MailFactory()
    form = {"form-TOTAL_FORMS": 1, "form-INITIAL_FORMS": 1, "form-0-priority": 3, "_save": ""}
    assert viewer.post(KINDS, form | {"form-0-id": Kind.objects.get().pk}).status_code == 403


def test_a_button_never_leads_to_another_site(operator):
    assert operator.post("/admin/pause/", {"back": "//example.com/"}).url == "/admin/"
    assert QueueState.load().paused_at


def test_only_those_who_change_settings_get_the_secret(operator, log_in, settings):
    manager = log_in(permissions.VIEWERS, permissions.CHANGE_SETTINGS)
    for url in ["/admin/", SETTINGS]:
        assert settings.WEBHOOK_SECRETS[0] in manager.get(url).text
        assert settings.WEBHOOK_SECRETS[0] not in operator.get(url).text
    assert operator.get("/admin/plugin.zip").status_code == 403


def test_nobody_can_schedule_a_function_or_edit_a_mail(admin_client):
    mail = MailFactory()
    for url in ["/admin/django_q/schedule/", f"{MAILS}add/", f"{MAILS}{mail.pk}/delete/"]:
        assert admin_client.get(url).status_code == 404
    assert site.check(None) == []


def test_one_form_adds_somebody_who_can_then_work(admin_client, client):
    person = {"username": "petra", "password1": PASSWORD, "password2": PASSWORD}
    access = {"role": permissions.OPERATORS, "rights": [permissions.READ_BODY]}
    assert admin_client.post(f"{STAFF}add/", person | access).url == STAFF

    client.post("/admin/login/", {"username": "petra", "password": PASSWORD})
    assert client.post("/admin/pause/").status_code == 302
    assert QueueState.load().paused_at
    assert client.get(f"{MAILS}{MailFactory().pk}/eml/").status_code == 200
    assert client.post(SETTINGS).status_code == client.get(STAFF).status_code == 403


def test_a_new_role_replaces_the_old_and_keeps_the_rights(admin_client, log_in):
    log_in(permissions.OPERATORS, permissions.ERASE)
    url = f"{STAFF}{User.objects.latest('pk').pk}/change/"
    form = fields(admin_client.get(url), "user_form") | {"email": "", "role": permissions.VIEWERS}
    admin_client.post(url, form)
    user = User.objects.latest("pk")
    assert list(user.groups.all()) == [Group.objects.get(name=permissions.VIEWERS)]
    assert user.has_perm(permissions.ERASE)
    assert not user.has_perm(permissions.OPERATE)


def test_the_last_administrator_stays_one(admin_client, admin_user):
    form = {"username": "admin", "role": permissions.VIEWERS, "is_active": "on"}
    response = admin_client.post(f"{STAFF}{admin_user.pk}/change/", form)
    assert "Make somebody else an administrator first." in words(response)
    assert admin_client.get(f"{STAFF}{admin_user.pk}/delete/").status_code == 403


def test_wrong_logins_lock_out_one_client_behind_the_proxy(client, admin_user, settings):
    settings.PUBLIC_URL = "https://queue.example.cz"

    def try_password(password, forwarded):
        form = {"username": "admin", "password": password}
        return client.post("/admin/login/", form, headers=CZECH | {"x-forwarded-for": forwarded})

    for attempt in range(5):
        try_password("wrong", f"198.51.100.{attempt}, 192.0.2.1")
    refused = try_password("password", "192.0.2.1")
    assert refused.status_code == 429
    assert "Zkuste to znovu za 15 min" in words(refused)
    assert try_password("password", "192.0.2.2").url == "/admin/"
