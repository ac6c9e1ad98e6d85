"""The pages that staff work in. Importing a module registers its pages on the site."""

from mailqueue.admin import (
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
