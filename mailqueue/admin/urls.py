"""The admin's addresses that belong to no model's list."""

from django.urls import path

from mailqueue.admin import body, buttons, dashboard, erasure, log, mail_actions, setup
from mailqueue.admin.site import site

VIEWS = [
    ("", dashboard.dashboard, "index"),
    ("live/", dashboard.live, "live"),
    ("pause/", buttons.pause, "pause"),
    ("resume/", buttons.resume, "resume"),
    ("run-now/", buttons.run_now, "run_now"),
    ("cancel-revived/", buttons.cancel_revived, "cancel_revived"),
    ("switch-on/", buttons.switch_on, "switch_on"),
    ("switch-off/", buttons.switch_off, "switch_off"),
    ("switch-off-now/", buttons.switch_off_now, "switch_off_now"),
    ("test-mail/", setup.test_mail, "test_mail"),
    ("test-alert/", setup.test_alert, "test_alert"),
    ("own-account/", setup.own_account, "own_account"),
    ("pair/", setup.pair, "pair"),
    ("plugin.zip", setup.download_plugin, "plugin"),
    ("clear-log/", log.clear, "clear_log"),
    ("erase/", erasure.erase, "erase"),
    ("mailqueue/mail/<int:pk>/act/", mail_actions.act_on_one, "act_on_mail"),
    ("mailqueue/mail/<int:pk>/preview/", body.preview, "preview"),
    ("mailqueue/mail/<int:pk>/eml/", body.eml, "eml"),
    ("mailqueue/mail/<int:pk>/attachment/<int:index>/", body.attachment, "attachment"),
]

urlpatterns = [path(route, site.admin_view(view), name=name) for route, view, name in VIEWS]
