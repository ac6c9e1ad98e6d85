"""What the service did by itself."""

from django.utils.translation import gettext_lazy as _

TEXTS = {
    "aged_out": _("Cancelled because it waited too long."),
    "mails_aged_out": _("Mails cancelled because they waited too long: %(count)s."),
    "restored": _("The database seems restored from a backup, so sending was paused."),
    "swept": _("Old mails deleted: %(count)s."),
    "cluster_restarted": _("The workers had stopped and were started again."),
    "alert_channel_failed": _("Channel %(channel)s did not take an alert."),
    # Only in the logs that the first release wrote.
    "alert_failed": _("An alert could not be delivered."),
}
