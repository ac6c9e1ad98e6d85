"""Speaks SMTP, and answers with the server's replies rather than with exceptions."""

from mailqueue.smtp.connection import Connection
from mailqueue.smtp.envelope import Parcel, Result
from mailqueue.smtp.session import Refused, exposes_password

__all__ = ["Connection", "Parcel", "Refused", "Result", "exposes_password"]
