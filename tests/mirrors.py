"""A dump mirror and a model hub in a folder, and servers for them on loopback."""

import hashlib
import json
import threading
import time
from contextlib import contextmanager
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path


def add_dated(root, date, parts, status="done", wiki="testwiki"):
    folder = root / wiki / date
    folder.mkdir(parents=True)
    files = {f"{wiki}-{date}-pages-articles-multistream-index1.txt-p1p2.bz2": {"size": 1}}
    for number, content in enumerate(parts, 1):
        name = f"{wiki}-{date}-pages-articles-multistream{number}.xml-p{number}p{number}.bz2"
        (folder / name).write_bytes(content)
        files[name] = {"size": len(content), "sha1": hashlib.sha1(content).hexdigest(), "url": f"/elsewhere/{name}"}
    recombined = {"status": "done", "files": {f"{wiki}-{date}-pages-articles-multistream.xml.bz2": {"size": 1}}}
    jobs = {
        "articlesmultistreamdump": {"status": status, "files": files},
        "articlesmultistreamdumprecombine": recombined,
    }
    (folder / "dumpstatus.json").write_text(json.dumps({"jobs": jobs}))
    return folder


def add_export(root, date, content, complete=True):
    folder = root / "other/mediawiki_content_current/testwiki" / date / "xml/bzip2"
    folder.mkdir(parents=True)
    name = f"testwiki-{date}-p1p9.xml.bz2"
    (folder / name).write_bytes(content)
    if complete:
        (folder / "SHA256SUMS").write_text(f"{hashlib.sha256(content).hexdigest()}  {name}\n")


class Handler(SimpleHTTPRequestHandler):
    def log_message(self, *_):
        pass

    def do_GET(self):
        server = self.server
        server.requests.append((self.path, self.headers))
        if not self.path.endswith(".bz2"):
            return super().do_GET()
        server.open.append(self)
        server.most_open = max(server.most_open, len(server.open))
        time.sleep(server.delay)
        server.open.remove(self)
        fault = server.faults.pop(0) if server.faults else None
        if isinstance(fault, int):
            self.send_response(fault)
            self.send_header("Retry-After", "0")
            return self.end_headers()
        start = 0 if fault == "no ranges" else int(self.headers.get("Range", "bytes=0-")[6:-1])
        content = Path(self.translate_path(self.path)).read_bytes()[start:]
        self.send_response(206 if start else 200)
        self.send_header("Content-Length", str(len(content)))
        self.end_headers()
        return self.wfile.write(content[: len(content) // 2] if fault == "drop" else content)


class HubHandler(SimpleHTTPRequestHandler):
    """Serves each ``OWNER/NAME/resolve/REVISION/FILE`` from ``NAME/FILE``, as Hugging Face's client expects it."""

    def translate_path(self, path):
        _, _, name, _, _, file = path.split("/", 5)
        return super().translate_path(f"/{name}/{file}")

    def end_headers(self):
        if not Path(self.translate_path(self.path)).is_file():
            self.send_header("X-Error-Code", "EntryNotFound")
        self.send_header("X-Repo-Commit", "1" * 40)
        self.send_header("ETag", hashlib.sha1(self.translate_path(self.path).encode()).hexdigest())
        super().end_headers()


@contextmanager
def serving(root, handler=Handler):
    """``faults`` lists what goes wrong with the next downloads: a status, "drop" or "no ranges"."""
    with ThreadingHTTPServer(("127.0.0.1", 0), partial(handler, directory=root)) as server:
        server.requests, server.faults, server.open, server.most_open = [], [], [], 0
        server.delay = 0.03
        server.url = f"http://127.0.0.1:{server.server_port}"
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        yield server
        server.shutdown()
