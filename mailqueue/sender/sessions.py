"""Records what came of connecting, when no mail had been named yet."""

from mailqueue import log
from mailqueue.accounts import holds
from mailqueue.models import QueueState, Stage
from mailqueue.smtp.replies import Reply


def note_refusal(name: str, reply: Reply) -> None:
    with QueueState.locked() as queue:
        if account := queue.accounts.get(name):
            holds.note_refusal(account, reply, queue.now)
            if reply.stage < Stage.AUTH:
                # It takes no connection at all, so their number was not the cause.
                account.connection_refused_at = None


def allow_all(name: str) -> None:
    with QueueState.locked() as queue:
        if account := queue.accounts.get(name):
            account.connection_refused_at = None


def allow_only(name: str, count: int) -> None:
    with QueueState.locked() as queue:
        if (account := queue.accounts.get(name)) and count < account.most_connections(queue.now):
            account.connections_allowed, account.connection_refused_at = count, queue.now
            log.info("fewer_connections", account=name, count=count)
