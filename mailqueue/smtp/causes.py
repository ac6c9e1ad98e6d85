"""What went wrong with a mail server and what to do about it, in staff's language."""

from dataclasses import dataclass

from django.utils.functional import Promise
from django.utils.translation import gettext_lazy as _

from mailqueue import texts
from mailqueue.models import Stage
from mailqueue.smtp import hints
from mailqueue.smtp.replies import Reply


@dataclass(frozen=True)
class Explanation:
    text: str | Promise
    remedy: str | Promise = ""

    def __str__(self) -> str:
        return f"{self.text} {self.remedy}".strip()


ASK_THE_HOST = _("If it lasts, pass its reply on to your mail host.")
EXPLANATIONS = {
    "no_answer": Explanation(
        _("The mail server does not answer."),
        _("Check its name and port, that it is running, and that no firewall is in the way."),
    ),
    "turned_away": Explanation(_("The mail server turns the connection away."), ASK_THE_HOST),
    "tls": Explanation(
        _("No secure connection to the mail server can be trusted."),
        _(
            "Use TLS on port 465 or STARTTLS on 587, and the name that is on its certificate."
            " If it worked until now, ask your mail host whether the certificate has expired."
        ),
    ),
    "login": Explanation(
        _("The mail server refuses the login."),
        _(
            "Check the user and password. Gmail and Microsoft need OAuth or an app password."
            " With OAuth, connect as that very mailbox, and check that it may use SMTP."
        ),
    ),
    "sender": Explanation(
        _("The mail server refuses the sender."),
        _("Check that the account logs in, and that it may send from that address."),
    ),
    "recipient": Explanation(
        _("The mail server refuses the recipient."),
        _("Check the address. If it refuses every address, pass its reply on to your mail host."),
    ),
    "message": Explanation(_("The mail server refuses the message."), ASK_THE_HOST),
    "cut_off": Explanation(
        _("The mail server hangs up or falls silent in the middle of a mail."),
        _("If it lasts, ask your mail host why."),
    ),
    "limit": Explanation(
        _("The mail server says that the account is over a limit."),
        _("Sending resumes by itself. Ask your host for its limits, and set the caps below them."),
    ),
}
REFUSED_AT = {
    Stage.CONNECT: "turned_away",
    Stage.MAIL: "sender",
    Stage.RCPT: "recipient",
}


def cause_of(reply: Reply) -> str:
    if reply.own_fault:
        return reply.own_fault
    if reply.stage == Stage.AUTH:
        # Whatever it says, more logins only bring a ban nearer.
        return "login"
    if reply.stage == Stage.TLS or hints.speaks_of_starttls(reply):
        return "tls"
    if reply.stage == Stage.RCPT and hints.speaks_of_full_mailbox(reply):
        return "recipient"
    if hints.speaks_of_limit(reply):
        return "limit"
    if reply.stage == Stage.RCPT and hints.speaks_of_sender(reply):
        return "sender"
    if reply.code:
        return REFUSED_AT.get(reply.stage, "message")
    return "no_answer" if reply.is_about_session else "cut_off"


def explain(cause: str) -> Explanation:
    """A fault on our side, such as a lost key, has its words in `texts`."""
    return EXPLANATIONS.get(cause) or Explanation(texts.text(cause))
