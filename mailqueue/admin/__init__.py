"""The pages that staff work in. They are thin callers of `controls` and `status`."""

from mailqueue.admin import log, mails, restock, settings, staff  # noqa: F401
from mailqueue.admin.site import site

__all__ = ["site"]
