"""Serves the latest report to a browser on this machine, and nothing else to anyone."""

import json
import threading
from contextlib import suppress
from http import HTTPStatus
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from reportgen.document.templating import Templates
from reportgen.errors import SetupError

_LOOPBACK = "127.0.0.1"
_REPORT_POLICY = "default-src 'none'; img-src data:; font-src data:; style-src 'unsafe-inline'"
_FRAME_POLICY = "default-src 'self'; script-src 'unsafe-inline'; style-src 'unsafe-inline'"


class Preview(ThreadingHTTPServer):
    report = b""
    version = 0
    error = ""

    def __init__(self, port: int) -> None:
        try:
            super().__init__((_LOOPBACK, port), _Handler)
        except (OSError, OverflowError) as error:
            raise SetupError(
                f"The preview cannot use port {port} ({error}). Choose another with --port."
            ) from None
        self.frame = Templates().render("preview.html.jinja", {}).encode()
        threading.Thread(target=self.serve_forever, args=(0.05,), daemon=True).start()

    def __exit__(self, *error: object) -> None:
        self.shutdown()
        self.server_close()

    @property
    def address(self) -> str:
        return f"http://{_LOOPBACK}:{self.server_port}/"

    def show(self, report: bytes) -> None:
        self.report, self.error = report, ""
        self.version += 1


class _Handler(BaseHTTPRequestHandler):
    server: Preview

    def do_GET(self) -> None:
        preview = self.server
        # A web page elsewhere can point its own name at loopback; it cannot fake the Host header.
        if self.headers.get("Host", "").partition(":")[0] not in (_LOOPBACK, "localhost"):
            self.send_error(HTTPStatus.FORBIDDEN)
            return
        state = json.dumps({"version": preview.version, "error": preview.error}).encode()
        pages = {
            "/": ("text/html", _FRAME_POLICY, preview.frame),
            "/report": ("text/html", _REPORT_POLICY, preview.report),
            "/state": ("application/json", _REPORT_POLICY, state),
        }
        if (page := pages.get(self.path.partition("?")[0])) is None:
            self.send_error(HTTPStatus.NOT_FOUND)
            return
        self.send_response(HTTPStatus.OK)
        self.send_header("Content-Type", f"{page[0]}; charset=utf-8")
        self.send_header("Content-Security-Policy", page[1])
        self.send_header("Cache-Control", "no-store")
        with suppress(ConnectionError):  # the browser has moved on to a newer version
            self.end_headers()
            self.wfile.write(page[2])

    def log_message(self, format: str, *args: object) -> None:
        """The terminal is for builds."""
