from typing import Any

from django.core.management.base import CommandError

from mailqueue.management.base import QueueCommand
from mailqueue.monitoring import doctor, problems, server_check
from mailqueue.monitoring.problems.problem import Problem
from mailqueue.monitoring.status import Status


class Command(QueueCommand):
    help = (
        "Check the installation, and give a remedy for each finding. Sends no mail."
        " Exits 1 if anything found stops mail."
    )

    def handle(self, **options: Any) -> None:
        self.errors = 0
        self.report("Database", list(doctor.database()))
        if not self.errors:
            self.report("Django", list(doctor.django_checks()))
            self.report("Queue", problems.find(Status()))
            self.report("Shop", list(doctor.paired_shop()))
            self.report("Mail server", list(server_check.find()))
        self.report("Secrets", list(doctor.secrets()))
        self.report("Alerts", list(doctor.alerts()))
        if self.errors:
            raise CommandError(f"Errors found: {self.errors}.")

    def report(self, topic: str, found: list[Problem]) -> None:
        if not found:
            self.stdout.write(f"{self.style.SUCCESS('ok     ')} {topic}")
        for problem in found:
            self.errors += problem.stops_mail
            style = self.style.ERROR if problem.stops_mail else self.style.WARNING
            mark = style(problem.level.name.lower().ljust(7))
            self.stdout.write(f"{mark} {topic}: {problem.text} ({problem.code})")
            for line in filter(None, [problem.remedy, problem.reply]):
                self.stdout.write(f"        {line}")
