"""The admin's addresses. Importing a module registers its pages on the site."""

from mailqueue.admin import (  # noqa: F401
    accounts,
    buttons,
    dashboard,
    erasure,
    kinds,
    log,
    mailboxes,
    mails,
    passwords,
    restock,
    settings,
    staff,
)
from mailqueue.admin.site import site

urlpatterns, app_name, _ = site.urls
