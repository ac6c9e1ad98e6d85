"""While refusals are unexplained, chooses the mail that will tell the most."""

from datetime import datetime, timedelta

from django.db.models import Q, prefetch_related_objects

from mailqueue import addresses
from mailqueue.accounts import holds
from mailqueue.models import Account, Mail, MailQuerySet
from mailqueue.sender.refusals import unexplained
from mailqueue.sender.waits import FIRST_RETRY, RESTS_AFTER
from mailqueue.smtp.replies import code_of

SAMPLE = 10
FEW_MAILS = 5
NEW_MAIL_WAITS = timedelta(seconds=30)
# Mail that comes during a hold gets such quick tries for this long.
NEW_FOR = timedelta(seconds=90)
# Past this many doubts in a row, trying each new mail would only send many mails twice.
MANY_DOUBTS = 10


def rests_on_mail(account: Account) -> bool:
    """The hold came of refused mails, which may all have been bad ones."""
    return bool(account.streak) and not account.fails_before_mail


def next_probe_at(account: Account, mails: MailQuerySet, now: datetime) -> datetime:
    """At the hold's own time, or sooner for mail that has come since."""
    until, soon = account.hold_until or now, (account.refused_at or now) + NEW_MAIL_WAITS
    if not rests_on_mail(account) or account.no_session_since or would_do_harm(account):
        return until
    if soon < until and new_mail(account, mails, now).exists():
        until = soon
    return min([until, *latecomers(account, mails).values()])


def latecomers(account: Account, mails: MailQuerySet) -> dict[Mail, datetime]:
    """When to try again the mail that joined a hold of few: its refusal may be a passing one."""
    refused = list((mails & unexplained(account))[: FEW_MAILS + 1])
    return {
        mail: max(mail.not_before, last + max(FIRST_RETRY, last - first))
        for mail in refused
        if (first := mail.unexplained_since) and (last := mail.refused_at)
        if len(refused) <= FEW_MAILS and account.hold_since and first > account.hold_since
    }


def would_do_harm(account: Account) -> bool:
    if holds.is_quiet(account):
        # One new mail is tried, in case those refused were only bad ones.
        return bool(account.streak > holds.QUIET_AFTER_REFUSALS)
    return account.may_double_mail and account.streak > MANY_DOUBTS


def new_mail(account: Account, mails: MailQuerySet, now: datetime) -> MailQuerySet:
    since = max(account.hold_since or now, (account.refused_at or now) - NEW_FOR)
    return other_mail(mails, now).filter(not_before__gte=since)


def other_mail(mails: MailQuerySet, now: datetime) -> MailQuerySet:
    """Due, and no part of the run of refusals: not yet tried, or back from a wait of its own."""
    return mails.due(now).filter(Q(unexplained_since=None) | Q(suspected=True))


def choose(account: Account, mails: MailQuerySet, now: datetime) -> Mail | None:
    """Takes turns between the mail refused longest ago and the mail least like those refused.

    The first ends greylisting, and the second a run of bad mail.
    """
    refused = mails & unexplained(account).order_by("refused_at")
    if account.no_session_since and (waiting := mails.due(now).filter(refused_at=None).first()):
        # It came while the server was away, and so has missed the quick tries of new mail.
        return waiting
    too_early = Q(not_before__gt=now)
    if account.hold_since:
        # A hold sets its own times, but not for mail that its recipient may have had twice.
        too_early &= Q(doubts__gte=RESTS_AFTER)
    oldest = refused.exclude(too_early).filter(suspected=False).first()
    has_new = bool(account.hold_since) and new_mail(account, mails, now).exists()
    again = [mail for mail, at in latecomers(account, mails).items() if at <= now]
    if again and not has_new:
        return again[0]
    if oldest and is_turn_of(oldest, account, now, has_new=has_new):
        return oldest
    untried = new_mail(account, mails, now) if has_new else other_mail(mails, now)
    return least_like(list(refused.reverse()[:SAMPLE]), untried) or oldest or mails.due(now).first()


def is_turn_of(refused: Mail, account: Account, now: datetime, *, has_new: bool) -> bool:
    if account.claimed:
        # The probe that is still on its way may be slow for the same reason as this mail.
        return False
    if holds.is_quiet(account):
        # One more refusal would cost a day.
        return False
    if has_new:
        # If a limit has just lifted, the new mail would take the room and the old look guilty.
        return now - (account.refused_at or now) > NEW_FOR and not account.may_double_mail
    is_first_turn = (account.streak - account.patience) % 2 == 1
    # It goes first if such refusals have been seen to pass, and else second.
    return is_first_turn if account.has_relented(code_of(refused.reply), now) else not is_first_turn


def least_like(refused: list[Mail], untried: MailQuerySet) -> Mail | None:
    """Of a sample from all over the queue. Bad mail tends to come together, so far is better."""
    if not (sample := [*untried[:SAMPLE], *untried.reverse()[:SAMPLE]]):
        return None
    first, *_, last = sorted(mail.pk for mail in sample)
    sample += untried.filter(pk__in=range(first, last, (last - first) // (8 * SAMPLE) + 1))
    prefetch_related_objects([*sample, *refused], "recipients")
    seen = set().union(*map(traits, refused))

    def unlikeness(mail: Mail) -> tuple[int, int]:
        distance = min((abs(mail.pk - other.pk) for other in refused), default=0)
        return len({name for name, value in traits(mail) - seen}), distance

    least: Mail = max(sample, key=unlikeness)
    return least


def traits(mail: Mail) -> set[tuple[str, object]]:
    to = mail.recipients.all()[0].address.lower()
    size = mail.size.bit_length()
    return {
        ("sender", mail.sender),
        ("kind", mail.kind),
        ("size", size),
        ("to", to),
        ("at", addresses.domain(to)),
    }
