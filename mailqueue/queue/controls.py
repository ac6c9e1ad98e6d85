"""What staff can do to the whole queue: pause it, switch it off, and change its settings."""

from collections.abc import Mapping
from typing import Any

from django.core.exceptions import ValidationError

from mailqueue import clock, database, log
from mailqueue.accounts import editing, holds
from mailqueue.models import Account, LogEntry, Mail, Mode, QueueState, Settings
from mailqueue.queue import actions, claims, restore


def pause(actor: str = "") -> None:
    with QueueState.locked() as queue:
        if not queue.paused_at:
            queue.paused_at = queue.now
            log.info("paused", actor=actor)


def resume(actor: str = "") -> None:
    """Lift any hold, and go at the cap. After a restore, this chooses to send the revived mail."""
    with QueueState.locked() as queue:
        restore.check(queue)
        if queue.paused_at or any(account.hold_since for account in queue.accounts.values()):
            log.info("resumed", actor=actor)
        queue.paused_at = None
        restore.accept(queue)
        for account in queue.accounts.values():
            make_refused_due(queue, account)
            account.streak = 0
            account.forget_cycles()
            account.clear_hold()


def cancel_revived(actor: str = "") -> int:
    """After a restore: cancel the mail that may have gone already, and send the rest."""
    with QueueState.locked() as queue:
        restore.check(queue)
        if not queue.restored_through:
            return 0
        revived = restore.revived(queue, queue.restored_through)
        for mail in revived.claimed():
            claims.take_back(queue, mail)
    count = actions.cancel(revived, actor)
    resume(actor)
    return count


def probe_now() -> None:
    """Staff ask for a try at once, as when they have mended the cause of a hold."""
    with QueueState.locked() as queue:
        for account in queue.accounts.values():
            holds.try_again_now(account, queue.now)
            make_refused_due(queue, account)


def make_refused_due(queue: QueueState, account: Account) -> None:
    refused = Mail.objects.refused().filter(account=account, suspected=False)
    refused.filter(not_before__gt=queue.now).exclude(unexplained_since=None).update(
        not_before=queue.now
    )


def dismiss_advice(account: str) -> None:
    with QueueState.locked() as queue:
        queue.accounts[account].advised_at = None


def switch_on(actor: str = "") -> None:
    set_mode(Mode.ENABLED, [Mode.DRAINING, Mode.DISABLED], actor)


def switch_off(actor: str = "", *, now: bool = False) -> None:
    """Let the shop send for itself: once nothing waits, or now. Waiting mail still goes."""
    if now:
        set_mode(Mode.DISABLED, [Mode.ENABLED, Mode.DRAINING], actor)
    else:
        set_mode(Mode.DRAINING, [Mode.ENABLED], actor)
        finish_draining()


def finish_draining() -> None:
    if Settings.load().mode == Mode.DRAINING and not Mail.objects.waiting().exists():
        set_mode(Mode.DISABLED, [Mode.DRAINING], "")


def set_mode(mode: Mode, from_modes: list[Mode], actor: str) -> None:
    if Settings.row().filter(mode__in=from_modes).update(mode=mode):
        log.info(f"mode_{mode}", actor=actor)


def change_settings(values: Mapping[str, Any], actor: str = "") -> None:
    """Save settings of the queue and of the account `main`: all, or none with a ValidationError."""
    with QueueState.locked() as queue:
        of_main = {name: value for name, value in values.items() if hasattr(Account, name)}
        for name, value in sorted(values.items()):
            owner = queue.owner_of(name)
            try:
                new = owner._meta.get_field(name).clean(value, owner)  # type: ignore[union-attr]
            except ValidationError as error:
                raise ValidationError({name: error}) from None
            if name not in of_main and new != (old := getattr(owner, name)):
                setattr(owner, name, new)
                log.info("setting_changed", actor=actor, setting=name, old=old, new=new)
        editing.apply(queue, queue.main, of_main, actor)


def keep_caps(actor: str = "") -> None:
    """Staff take the caps as they are, which is a step of the set-up."""
    with QueueState.locked() as queue:
        queue.settings.caps_saved_at = queue.now
        log.info("caps_kept", actor=actor)


def clear_log(actor: str = "") -> int:
    count = database.delete_in_batches(LogEntry.objects.filter(at__lte=clock.now()))
    log.info("log_cleared", actor=actor)
    return count
