"""A mail server's replies, and what they mean."""

from mailqueue.replies.hints import gist, named_time, named_window
from mailqueue.replies.reading import Reading, Verdict, asks_for_smaller_envelope, read
from mailqueue.replies.reply import Reply, Stage, is_about_session

__all__ = [
    "Reading",
    "Reply",
    "Stage",
    "Verdict",
    "asks_for_smaller_envelope",
    "gist",
    "is_about_session",
    "named_time",
    "named_window",
    "read",
]
