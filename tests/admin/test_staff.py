"""Users, their passwords and their sessions."""

import pytest
from django.contrib.auth.models import User
from django.contrib.sessions.models import Session
from django.core.management import call_command
from django.test import Client

from mailqueue import permissions
from mailqueue.queue import retention
from tests.admin.pages import LOG, STAFF, listed, submit

PASSWORD = "correct horse battery"
TWICE = {"new_password1": PASSWORD, "new_password2": PASSWORD}


def page_of(username):
    return f"{STAFF}{User.objects.get(username=username).pk}/change/"


def change(client, user, **changes):
    return submit(client, client.get(page_of(user)), "user_form", **changes)


def try_password(username, password, address="192.0.2.1"):
    form = {"username": username, "password": password}
    return Client(REMOTE_ADDR=address).post("/admin/login/", form).status_code


def test_a_password_cannot_be_disabled(admin_client, admin_user):
    url = f"{STAFF}{admin_user.pk}/password/"
    assert "usable_password" not in admin_client.get(url).text
    admin_client.post(url, {"usable_password": "false", "unset-password": "1"})
    assert try_password("admin", "password") == 302


def test_an_administrator_without_a_password_cannot_be_left_alone(admin_client):
    User.objects.create_superuser("ghost")
    page = change(admin_client, "admin", is_active=None)
    assert "Make somebody else an administrator first." in page.text


def test_only_an_administrator_sets_anothers_password(operator, admin_user):
    assert operator.post(f"{STAFF}{admin_user.pk}/password/", TWICE).status_code == 403


def test_a_new_password_ends_the_users_sessions_but_this_one(admin_client, admin_user):
    elsewhere = Client()
    elsewhere.force_login(admin_user)
    admin_client.post("/admin/password_change/", TWICE | {"old_password": "password"})
    assert admin_client.get("/admin/").status_code == 200
    assert elsewhere.get("/admin/").status_code == 302
    assert try_password("admin", PASSWORD) == 302


@pytest.mark.parametrize(
    ("username", "address", "after_a_typo"),
    [("admin", "192.0.2.1", 200), ("petra", "192.0.2.1", 429), ("admin", "192.0.2.2", 429)],
)
def test_a_login_clears_only_its_own_wrong_passwords(admin_user, username, address, after_a_typo):
    User.objects.create_user("petra", password="password", is_staff=True)
    for _ in range(4):
        try_password("admin", "wrong")
    assert try_password(username, "password", address) == 302
    assert try_password("admin", "wrong") == after_a_typo


def test_reactivating_a_user_revives_no_session(admin_client, viewer, operator):
    name = User.objects.get(groups__name=permissions.VIEWERS).username
    change(admin_client, name, is_active=None)
    change(admin_client, name, is_active="on")
    assert User.objects.get(username=name).is_active
    assert viewer.get("/admin/").status_code == 302
    assert operator.get("/admin/").status_code == 200


def test_an_old_page_undoes_no_change_of_a_user(admin_client, log_in):
    log_in(permissions.OPERATORS, permissions.ERASE)
    name = User.objects.latest("pk").username
    old_page = admin_client.get(page_of(name))
    change(admin_client, name, is_active=None, role=permissions.VIEWERS, rights=None)
    rights = [permissions.ERASE, permissions.READ_BODY]
    submit(admin_client, old_page, "user_form", email="p@example.cz", rights=rights)
    user = User.objects.get(username=name)
    assert (user.email, user.is_active) == ("p@example.cz", False)
    assert user.groups.get().name == permissions.VIEWERS
    assert user.user_permissions.get().codename == "read_body"


def test_every_change_of_a_user_is_in_the_log(admin_client):
    person = {"username": "petra", "password1": PASSWORD, "password2": PASSWORD}
    admin_client.post(f"{STAFF}add/", person | {"role": "Viewers", "rights": permissions.ERASE})
    change(admin_client, "petra")
    change(admin_client, "petra", username="jana", role="Operators", rights=None, is_active=None)
    change(admin_client, "jana", is_active="on")
    admin_client.post(page_of("jana").replace("change", "password"), TWICE)
    admin_client.post("/admin/password_change/", TWICE | {"old_password": "password"})
    lines = listed(admin_client.get(LOG))[::-1]
    assert {line.actor for line in lines} == {"admin"}
    assert [line.text for line in lines] == [
        "The user “petra” was added, with the role Viewer.",
        "The user “petra” was given the right “Erase a person's data”.",
        "User “jana”: “Username” changed from petra to jana.",
        "The user “jana” now has the role Operator.",
        "The user “jana” was deactivated.",
        "The user “jana” lost the right “Erase a person's data”.",
        "The user “jana” was reactivated.",
        "The user “jana” has a new password.",
        "The user “admin” has a new password.",
    ]


def test_the_commands_for_users_write_to_the_log(admin_client, monkeypatch):
    monkeypatch.setattr("getpass.getpass", lambda prompt: PASSWORD)
    call_command("createsuperuser", "--noinput", "--username=petra", "--email=p@example.cz")
    call_command("changepassword", "petra")
    lines = listed(admin_client.get(LOG))[::-1]
    assert [line.text for line in lines] == [
        "The user “petra” was added, with the role Administrator.",
        "The user “petra” has a new password.",
    ]
    assert all(line.actor.endswith("(shell)") for line in lines)
    assert try_password("petra", PASSWORD) == 302


def test_a_stored_session_key_logs_nobody_in(admin_client):
    cookie, reader = admin_client.cookies["sessionid"].value, Client()
    reader.cookies["sessionid"] = Session.objects.get().session_key
    assert reader.get("/admin/").status_code == 302
    assert admin_client.get("/admin/").status_code == 200

    admin_client.post("/admin/logout/")
    reader.cookies["sessionid"] = cookie
    assert reader.get("/admin/").status_code == 302
    assert not Session.objects.exists()


def test_the_sweep_deletes_only_expired_sessions(viewer, operator):
    Session.objects.filter(pk=Session.objects.first().pk).update(expire_date="2020-01-01T00:00Z")
    retention.sweep()
    assert Session.objects.count() == 1
