"""A proxy on loopback in front of an S3 server, which fails as networks and stores do."""

import re
import threading
import time
from contextlib import contextmanager
from http.client import HTTPConnection
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

LOST_REPLY, ERROR_AFTER, ERROR_BEFORE, SLOW = "lost reply", "5xx after the write", "5xx before it", "slow link"
FAULTS = (LOST_REPLY, ERROR_AFTER, ERROR_BEFORE, SLOW)


class Proxy(ThreadingHTTPServer):
    def __init__(self, upstream):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.upstream = upstream
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.set_fault(None)

    def set_fault(self, fault, *, then_goes_down=False, seconds=0.02):
        """Each write meets the fault once. If the store then goes down, it stays so until ``is_down`` is cleared."""
        self.fault, self.then_goes_down, self.seconds = fault, then_goes_down, seconds
        self.hit, self.is_down = set(), False

    def fault_for(self, method, path, body):
        if self.is_down:
            return ERROR_BEFORE
        write = f"{method} {path} {body.decode() if 'delete' in path else ''}"
        if self.then_goes_down:  # A rerun makes the same write under other random names.
            write = re.sub(r"[0-9a-f]{32}(?=\.json|<| $)|(?<=/)[0-9a-f]{12}(?=/|\.log|<)|(?<=failures/)\w+", "", write)
            write = re.sub(r"/runs/[^/]+|(?<=/plans/)[0-9a-f]{16}", "", write)
        if method in ("GET", "HEAD") or self.fault is None or write in self.hit:
            return None
        self.hit.add(write)
        self.is_down = self.then_goes_down
        return self.fault


class _Handler(BaseHTTPRequestHandler):
    def handle_any(self):
        body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        fault = self.server.fault_for(self.command, self.path, body)
        if fault == SLOW:
            time.sleep(self.server.seconds if self.server.seconds < 1 or len(body) > 1 << 20 else 0)
        if fault == ERROR_BEFORE:
            self.send_error(503)
            return
        upstream = HTTPConnection(self.server.upstream)
        upstream.request(self.command, self.path, body, dict(self.headers))
        reply = upstream.getresponse()
        content = reply.read()
        upstream.close()
        if fault == ERROR_AFTER:
            self.send_error(500)
        elif fault != LOST_REPLY:
            self.send_response_only(reply.status)
            for name, value in reply.getheaders():
                if name.lower() not in ("transfer-encoding", "connection"):
                    self.send_header(name, value)
            self.end_headers()
            self.wfile.write(content)

    do_GET = do_HEAD = do_PUT = do_POST = do_DELETE = handle_any

    def log_message(self, *_):
        pass


@contextmanager
def faulty_proxy(upstream):
    with Proxy(upstream) as proxy:
        threading.Thread(target=proxy.serve_forever, daemon=True).start()
        try:
            yield proxy
        finally:
            proxy.shutdown()
