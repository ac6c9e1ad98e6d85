"""What staff can do to the queue, from the admin or a command. Each act is logged."""

from collections.abc import Callable, Mapping
from typing import Any

from mailqueue import clock, database, holds, log, queue, restore
from mailqueue.models import (
    Gate,
    HoldReason,
    Kind,
    LogEntry,
    Mail,
    MailQuerySet,
    Mode,
    Settings,
)

CAPS = {"per_minute", "per_hour", "per_day"}


def pause(actor: str = "") -> None:
    with Gate.locked() as gate:
        if not gate.paused_at:
            gate.paused_at = gate.now
            log.info("paused", actor=actor)


def resume(actor: str = "") -> None:
    """Lift any hold, and go at the cap. After a restore, this chooses to send the revived mail."""
    with Gate.locked() as gate:
        restore.check(gate)
        if holds.current(gate):
            log.info("resumed", actor=actor)
        gate.paused_at = None
        restore.accept(gate)
        queue.make_due(gate, gate.suspect_keys)
        gate.suspects = []
        gate.slowed_per_minute = gate.slowed_at = None
        holds.clear(gate)


def cancel_revived(actor: str = "") -> int:
    """After a restore: cancel the mail that may have gone already, and send the rest."""
    with Gate.locked() as gate:
        restore.check(gate)
        if not gate.restored_through:
            return 0
        revived = restore.revived(gate, gate.restored_through)
        for mail in revived.claimed():
            queue.take_back(gate, mail)
    count = cancel(revived, actor)
    resume(actor)
    return count


def probe_now() -> None:
    """Cut short the wait of a transport hold, when its cause may have been mended."""
    with Gate.locked() as gate:
        if gate.hold_reason == HoldReason.TRANSPORT:
            gate.hold_until = gate.now
            queue.make_due(gate, gate.suspect_keys)


def logged(code: str, change: Callable[..., int]) -> Callable[[MailQuerySet, str], int]:
    def act(mails: MailQuerySet, actor: str) -> int:
        if count := change(mails, actor=actor):
            log.info(code, actor=actor, count=count)
        return count

    return act


retry = logged("mails_retried", queue.retry)
cancel = logged("mails_cancelled", queue.cancel)
move_up = logged("mails_moved_up", queue.move_up)
send_again = logged("mails_copied", queue.send_again)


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
    if Settings.objects.filter(mode__in=from_modes).update(mode=mode):
        log.info(f"mode_{mode}", actor=actor)


def change_settings(values: Mapping[str, Any], actor: str = "") -> None:
    """Save the given settings, or raise ValidationError. Giving a cap counts as choosing them."""
    with Gate.locked() as gate:
        settings = Settings.load()
        old = {name: getattr(settings, name) for name in values}
        for name, value in values.items():
            setattr(settings, name, value)
        settings.full_clean(validate_unique=False)
        changed = {name for name in values if getattr(settings, name) != old[name]}
        if CAPS & set(values):
            settings.caps_saved_at = gate.now
        if CAPS & changed:
            # Staff have acted on the server's throttle, so their cap replaces our guess.
            holds.forget_throttle(gate)
        settings.save(update_fields=[*changed, "caps_saved_at"])
        for name in sorted(changed):
            new = getattr(settings, name)
            log.info("setting_changed", actor=actor, setting=name, old=old[name], new=new)


def change_kind(kind: Kind, values: Mapping[str, Any], actor: str = "") -> None:
    """Save `handled`, `priority` or both."""
    stored = Kind.objects.get(pk=kind.pk)
    for name, new in values.items():
        if getattr(stored, name) != new:
            setattr(stored, name, new)
            stored.save(update_fields=[name])
            log.info("kind_changed", actor=actor, kind=stored.key, setting=name, new=new)
            if name == "priority":
                queue.follow_kind(stored)


def clear_log(actor: str = "") -> int:
    count = database.delete_in_batches(LogEntry.objects.filter(at__lte=clock.now()))
    log.info("log_cleared", actor=actor)
    return count
