"""What stands between the shop and the service, and can be told to misbehave."""

import json
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import requests


class Gateway(ThreadingHTTPServer):
    """Passes requests on, unless `fault(body, forward)` is set to answer in its place.

    An answer is (status, body) or (status, body, headers). None hangs up without one.
    """

    def __init__(self, service_url):
        super().__init__(("127.0.0.1", 0), Handler)
        self.service_url = service_url
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.fault = None
        self.requests = []
        threading.Thread(target=self.serve_forever, args=[0.02], daemon=True).start()

    def batches(self):
        """The number of mails in each mail.enqueue."""
        return [len(r["data"]["mails"]) for r in self.requests if r["type"] == "mail.enqueue"]

    def syncs(self):
        return [r["data"] for r in self.requests if r["type"] == "shop.sync"]

    def go_down(self):
        self.fault = lambda body, forward: (502, b"<h1>Bad Gateway</h1>")

    def recover(self):
        self.fault = None

    def handle_error(self, request, client_address):
        """A shop that was killed or gave up waiting is part of the tests."""


class Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        body = self.rfile.read(int(self.headers["content-length"]))
        self.server.requests.append(json.loads(body))

        def forward():
            headers = {k: v for k, v in self.headers.items() if k.startswith("webhook-")}
            response = requests.post(self.server.service_url + self.path, body, headers=headers)
            return response.status_code, response.content

        answer = self.server.fault(body, forward) if self.server.fault else forward()
        if answer:
            status, content, *headers = answer
            self.send_response(status)
            for name, value in {"content-length": len(content), **dict(*headers)}.items():
                self.send_header(name, str(value))
            self.end_headers()
            self.wfile.write(content)

    def log_message(self, *args):
        pass
