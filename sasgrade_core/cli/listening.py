"""What the commands that answer HTTP have in common."""

import socket
import sys

from sasgrade_core.errors import InputError

_THREAD_TURN_SECONDS = 0.0001
"""NumPy gives up Python's lock thousands of times in a request, which then waits this long for any other each time."""


def listen(host: str, port: int) -> socket.socket:
    sys.setswitchinterval(_THREAD_TURN_SECONDS)
    try:
        listener = socket.create_server((host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET)
    except OSError as error:
        raise InputError(f"Cannot listen on {host}:{port}: {error.strerror}. Choose another --port.") from None
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener
