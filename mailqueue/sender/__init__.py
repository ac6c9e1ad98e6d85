"""Sends waiting mail under the cap. Any number of senders may run at once."""

from mailqueue.sender.loop import Ending, Sender
from mailqueue.sender.trial import send_test

__all__ = ["Ending", "Sender", "send_test"]
