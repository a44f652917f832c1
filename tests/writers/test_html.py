import json
import re
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from printed import markup_text, run, written
from sample_documents import UNBROKEN_LABEL, awkward, document, ordinary, strained

from reportgen.document.nodes import Heading

CHROMIUM = [
    "--headless",
    "--no-sandbox",
    "--disable-gpu",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    "--no-first-run",
    "--dump-dom",
]
# Frames, since a headless window cannot be as narrow as a phone.
FRAMES = """<body onload="document.body.textContent = JSON.stringify([...document.body.children].map(frame => {
  const page = frame.contentDocument;
  return {
    overflow: page.documentElement.scrollWidth - page.documentElement.clientWidth,
    scrolling: [...page.querySelectorAll('.scroll')].filter(box => box.scrollWidth > box.clientWidth).length,
    pictures: [...page.images].filter(image => image.naturalWidth).length,
    requests: frame.contentWindow.performance.getEntriesByType('resource').length,
  };
}))"><iframe src="/report" width="320"></iframe><iframe src="/report" width="1280"></iframe>"""


def test_is_self_contained_and_accessible():
    page = written(ordinary(), "html").decode()
    assert '<html lang="en">' in page
    assert "default-src 'none'" in page
    assert re.findall(r'src="(\w+):', page) == ["data"]
    assert 'alt="Error falls, then rises."' in page
    assert page.count("<th ") == page.count("<th scope=") > 0
    targets = re.findall(r'href="#(.*?)"', page)
    assert targets == ["table-4", "figure-A1"]
    assert all(f'id="{target}"' in page for target in targets)


def test_statistics_are_whole_and_have_ordinary_spaces():
    page = written(ordinary(), "html").decode()
    assert "χ2(1, N = 189) = 4.92, p = .027" in markup_text(page)
    assert ">−1.24</td>" in page
    assert not re.search("[\u00a0\u2060\u202f]|&nbsp;", page)


def test_neither_labels_nor_the_font_name_add_markup():
    assert "<script" not in written(awkward(), "html").decode()
    page = written(document(font='x"; } </style><script>'), "html").decode()
    assert page.count("</style>") == 1
    assert 'x"' not in page.partition("<style>")[2]


def test_a_user_can_replace_the_style_sheet(tmp_path):
    (tmp_path / "page").mkdir()
    (tmp_path / "page" / "screen.css").write_text("p { font-size: {{ page.font_size + 1 }}pt }")
    assert b"p { font-size: 13pt }" in written(ordinary(), "html", tmp_path)


def test_fits_phone_and_desktop_with_no_request(tmp_path):
    sample = document(
        Heading(2, (UNBROKEN_LABEL,)), *strained().blocks, *ordinary().blocks, title=UNBROKEN_LABEL
    )
    pages = {"/": FRAMES.encode(), "/report": written(sample, "html")}

    class Pages(BaseHTTPRequestHandler):
        def do_GET(self):
            self.send_response(200)
            self.send_header("Content-Type", "text/html")
            self.end_headers()
            self.wfile.write(pages.get(self.path, b""))

    with ThreadingHTTPServer(("127.0.0.1", 0), Pages) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,)).start()
        try:
            address = f"http://127.0.0.1:{server.server_port}/"
            shown = run("chromium", *CHROMIUM, f"--user-data-dir={tmp_path}", address, folder=tmp_path)
        finally:
            server.shutdown()
    phone, desktop = json.loads(re.findall(r"\[\{.*\}\]", shown)[-1])
    for screen in (phone, desktop):
        assert (screen["overflow"], screen["requests"], screen["pictures"]) == (0, 0, 1)
    assert phone["scrolling"] > desktop["scrolling"]


def test_an_overriding_page_cannot_drop_the_policy(tmp_path):
    (tmp_path / "page").mkdir()
    (tmp_path / "page" / "report.html.jinja").write_text("<script>alert(1)</script>{{ body }}")
    page = written(ordinary(), "html", tmp_path).decode()
    assert page.index("default-src 'none'") < page.index("<script>")
    assert written(ordinary(), "html").decode().count("default-src") == 1
