"""A mail's content: the sandboxed preview, the attachments and the .eml."""

import base64
import re
from email import message_from_bytes
from email.message import Message
from functools import cached_property
from io import BytesIO
from urllib.parse import unquote

from django.http import FileResponse, Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404
from django.views.decorators.clickjacking import xframe_options_sameorigin

from mailqueue import mime
from mailqueue.admin.site import site
from mailqueue.models import Mail
from mailqueue.permissions import READ_BODY, VIEW

SANDBOX = "sandbox; default-src 'none'; img-src data:; style-src 'unsafe-inline'"
# The policy blocks every load, but a browser still connects ahead of time to the hosts of links
# and frames. So `href` and those tags are renamed.
CONNECTING = re.compile(r"(?=href\s*=)|(?<=<)(?=(embed|form|i?frame|meta|object)\b)", re.IGNORECASE)
PREAMBLE = "<!doctype html><style>a { color: #15c; text-decoration: underline }</style>"
CONTENT_ID = re.compile(r"""cid:([^\s"'>)]+)""", re.IGNORECASE)
IMAGE_TYPE = re.compile(r"image/[\w.+-]+")


class Body:
    def __init__(self, mail: Mail) -> None:
        try:
            parts = list(message_from_bytes(mail.message()).walk())
        except RecursionError:
            parts = []
        self.parts = [part for part in parts if not part.is_multipart()]

    def first(self, content_type: str) -> Message | None:
        shown = (part for part in self.parts if part.get_content_disposition() != "attachment")
        return next((part for part in shown if part.get_content_type() == content_type), None)

    @cached_property
    def text(self) -> str:
        return decoded(self.first("text/plain"))

    @cached_property
    def html(self) -> str:
        return decoded(self.first("text/html"))

    @cached_property
    def attachments(self) -> list[tuple[str, bytes]]:
        shown = [self.first("text/plain"), self.first("text/html")]
        return [(file_name(part), content(part)) for part in self.parts if part not in shown]

    def preview(self) -> str:
        images = {
            str(part["Content-ID"]).strip("<> "): part
            for part in self.parts
            if IMAGE_TYPE.fullmatch(part.get_content_type())
        }

        def embed(found: re.Match[str]) -> str:
            if (image := images.get(unquote(found[1]))) is None:
                return found[0]
            data = base64.b64encode(content(image)).decode()
            return f"data:{image.get_content_type()};base64,{data}"

        return PREAMBLE + CONTENT_ID.sub(embed, CONNECTING.sub("x-", self.html))


def content(part: Message) -> bytes:
    data = part.get_payload(decode=True)
    return data if isinstance(data, bytes) else b""


def decoded(part: Message | None) -> str:
    return "" if part is None else mime.text_of(part)


def file_name(part: Message) -> str:
    try:
        encoded = part.get_filename("")
    except (TypeError, ValueError):
        encoded = ""
    # PHPMailer encodes a name as it does a subject.
    name = mime.subject(b"Subject: " + encoded.encode(errors="replace"))
    return "".join(filter(str.isprintable, name)) or "attachment"


def showable(pk: int) -> Mail:
    return get_object_or_404(Mail, pk=pk, has_login_link=False)


@site.page("mailqueue/mail/<int:pk>/preview/", "preview", VIEW, READ_BODY)
@xframe_options_sameorigin
def preview(request: HttpRequest, pk: int) -> HttpResponse:
    html = Body(showable(pk)).preview()
    headers = {"Content-Security-Policy": SANDBOX, "X-DNS-Prefetch-Control": "off"}
    return HttpResponse(html, headers=headers)


@site.page("mailqueue/mail/<int:pk>/eml/", "eml", VIEW, READ_BODY)
def eml(request: HttpRequest, pk: int) -> FileResponse:
    return download(f"mail-{pk}.eml", showable(pk).message(), "message/rfc822")


@site.page("mailqueue/mail/<int:pk>/attachment/<int:index>/", "attachment", VIEW, READ_BODY)
def attachment(request: HttpRequest, pk: int, index: int) -> FileResponse:
    attachments = Body(showable(pk)).attachments
    if index >= len(attachments):
        raise Http404
    return download(*attachments[index], "application/octet-stream")


def download(name: str, data: bytes, content_type: str) -> FileResponse:
    return FileResponse(BytesIO(data), as_attachment=True, filename=name, content_type=content_type)
