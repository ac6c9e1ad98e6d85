"""Staff's sessions. WordPress can read our tables, so a key is stored only as its keyed hash."""

from typing import Any

from django.contrib.auth import SESSION_KEY
from django.contrib.auth.models import User
from django.contrib.sessions.backends import db
from django.contrib.sessions.models import Session
from django.utils import timezone
from django.utils.crypto import salted_hmac


def hashed(key: str | None) -> str:
    # Renaming the salt would log everybody out.
    return salted_hmac("session key", key or "").hexdigest()


class SessionStore(db.SessionStore):
    def _get_session_from_db(self) -> Any:
        row = db.SessionStore(hashed(self.session_key))._get_session_from_db()  # type: ignore[attr-defined]
        if not row:
            # As Django does, so that a key which the browser chose is never stored.
            self._session_key = None
        return row

    def create_model_instance(self, data: dict[str, Any]) -> Any:
        row = super().create_model_instance(data)
        row.session_key = hashed(row.session_key)
        return row

    def exists(self, session_key: str) -> bool:
        return super().exists(hashed(session_key))

    def delete(self, session_key: str | None = None) -> None:
        super().delete(hashed(session_key or self.session_key))


def log_out_everywhere(user: User) -> None:
    for session in Session.objects.filter(expire_date__gt=timezone.now()):
        if session.get_decoded().get(SESSION_KEY) == str(user.pk):
            session.delete()
