"""A clock for the service that tests move by hand."""

from datetime import UTC, datetime, timedelta


class Clock:
    def __init__(self):
        self.moment = datetime.now(UTC)

    def now(self):
        return self.moment

    def timestamp(self):
        return self.moment.timestamp()

    def advance(self, **length):
        self.moment += timedelta(**length)
