from typing import Any

from django.conf import settings
from django.core.checks import CheckMessage, run_checks
from django.core.management.base import CommandError

from mailqueue import checks
from mailqueue.management.base import QueueCommand


class Command(QueueCommand):
    help = (
        "Check the installation, and give a remedy for each finding. Sends no mail."
        " Exits 1 if anything found stops mail."
    )

    def handle(self, **options: Any) -> None:
        self.errors = 0
        self.report("Database", list(checks.database()))
        if not self.errors:
            django = run_checks(include_deployment_checks=bool(settings.PUBLIC_URL))
            self.report("Django", [finding for finding in django if not finding.is_silenced()])
            self.report("Queue", list(checks.queue()))
            self.report("Shop", list(checks.paired_shop()))
        self.report("Mail server", list(checks.mail_server()))
        self.report("Secrets", list(checks.secrets()))
        self.report("Alerts", list(checks.alerts()))
        if self.errors:
            raise CommandError(f"Errors found: {self.errors}.")

    def report(self, topic: str, findings: list[CheckMessage]) -> None:
        if not findings:
            self.stdout.write(f"{self.style.SUCCESS('ok     ')} {topic}")
        for finding in findings:
            self.errors += finding.is_serious()
            mark = (
                self.style.ERROR("error  ")
                if finding.is_serious()
                else self.style.WARNING("warning")
            )
            self.stdout.write(f"{mark} {topic}: {finding.msg} ({finding.id})")
            if finding.hint:
                self.stdout.write(f"        {finding.hint}")
