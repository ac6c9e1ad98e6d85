"""Whose fault is a refusal? Evidence decides, since hosts word the same thing in every way."""

from dataclasses import dataclass
from enum import Enum, auto


class Blame(Enum):
    UNKNOWN = auto()  # costs the mail nothing, and counts towards a hold
    AGAIN = auto()  # is tried again, but spends no attempt
    FOR_NOW = auto()  # the mail backs off, and spends an attempt
    FOR_GOOD = auto()  # the recipient fails


@dataclass(frozen=True)
class Evidence:
    # The reply is 5xx, or there was none after the body, and the mail need not outlast a limit.
    is_final: bool
    # The server accepted another address, in this transaction, right after refusing this one.
    singled_out: bool = False
    is_first: bool = False
    # Other mail has passed since this one was last refused.
    others_passed: bool = False
    # That had happened once before, with the same reply code.
    suspected: bool = False
    # Refused for over a day, and not as part of a hold of much other mail.
    is_hopeless: bool = False
    # Lately the server refused some mail with this code, and then took it.
    server_relents: bool = False
    # The attempt before this one was refused too.
    in_a_row: bool = False
    # The account is held, or is being paced to a limit that it has met.
    is_held: bool = False


def decide(seen: Evidence) -> Blame:
    """The first row that fits.

    | Evidence                                        | Final    | Not final |
    |-------------------------------------------------|----------|-----------|
    | singled out, at its first refusal               | AGAIN    | FOR_NOW   |
    | singled out                                     | FOR_GOOD | FOR_NOW   |
    | hopeless                                        | FOR_GOOD | FOR_GOOD  |
    | account held                                    | UNKNOWN  | UNKNOWN   |
    | server relents; others passed, the last one too | FOR_NOW  | FOR_NOW   |
    | server relents                                  | UNKNOWN  | UNKNOWN   |
    | suspected; others passed                        | FOR_GOOD | FOR_NOW   |
    | suspected                                       | FOR_GOOD | AGAIN     |
    | others passed                                   | FOR_NOW  | FOR_NOW   |
    | none of these                                   | UNKNOWN  | UNKNOWN   |

    Under a rate limit, other mail passes between a good mail's refusals too. So that is never
    enough at once, and counts for little after the server has been seen to relent.
    """
    if seen.singled_out:
        for_good = Blame.AGAIN if seen.is_first else Blame.FOR_GOOD
        return for_good if seen.is_final else Blame.FOR_NOW
    if seen.is_hopeless:
        return Blame.FOR_GOOD
    if seen.is_held:
        return Blame.UNKNOWN
    if seen.server_relents:
        return Blame.FOR_NOW if seen.others_passed and not seen.in_a_row else Blame.UNKNOWN
    if seen.suspected and seen.is_final:
        return Blame.FOR_GOOD
    if seen.others_passed:
        return Blame.FOR_NOW
    return Blame.AGAIN if seen.suspected else Blame.UNKNOWN
