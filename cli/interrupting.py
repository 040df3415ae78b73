"""End the process soon after Ctrl-C, even inside a kernel or the compiler."""

import os
import signal
import socket
import threading
import time

# How long the main thread has to tidy up. Results are whole even if it does not.
_GRACE_SECONDS = 1.0
_INTERRUPTED = 130


def stop_promptly() -> None:
    """Watch for Ctrl-C on a thread, since Python handles it only between its own instructions."""
    reader, writer = socket.socketpair()
    writer.setblocking(False)
    signal.set_wakeup_fd(writer.detach())

    def watch() -> None:
        while reader.recv(1)[0] != signal.SIGINT:
            pass
        time.sleep(_GRACE_SECONDS)
        os._exit(_INTERRUPTED)

    threading.Thread(target=watch, daemon=True).start()
