"""Worker processes that parse documents. Each serves many files, and ends with its parent.

A request is the time allowed, a size and the file.
An answer is whether it failed, a size, and the text or the reason.
"""

import atexit
import faulthandler
import os
import struct
import subprocess
import sys
import time
from contextlib import suppress
from queue import Empty, LifoQueue
from threading import BoundedSemaphore

from webwatch.pages.documents import MAX_CHARACTERS
from webwatch.pages.markup import Unreadable

MAX_SECONDS = 60.0
MAX_MEMORY = 1024 * 2**20
_REQUEST, _ANSWER = struct.Struct("<dQ"), struct.Struct("<?Q")
_START = f"import sys; sys.path[:] = sys.argv[1:]; from {__name__} import serve; serve()"


class _Worker:
    def __init__(self) -> None:
        command = [sys.executable, "-c", _START, *map(str, sys.path)]
        self.process = subprocess.Popen(
            command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL
        )

    def ask(self, body: bytes, seconds: float) -> tuple[bool, str] | None:
        """None if the process has ended."""
        requests, answers = self.process.stdin, self.process.stdout
        assert requests and answers
        try:
            requests.writelines([_REQUEST.pack(seconds, len(body)), body])
            requests.flush()
            failed, size = _ANSWER.unpack(answers.read(_ANSWER.size))
        except (OSError, struct.error):
            return None
        return failed, answers.read(size).decode(errors="replace")

    def stop(self) -> None:
        self.process.kill()
        with suppress(OSError), self.process:
            pass


_idle: LifoQueue[_Worker] = LifoQueue()
_slots = BoundedSemaphore(min(os.cpu_count() or 1, 4))


def parse_apart(body: bytes, seconds: float = MAX_SECONDS) -> str:
    with _slots:
        worker, began = _take(), time.monotonic()
        if answer := worker.ask(body, seconds):
            _idle.put(worker)
        else:
            worker.stop()
            late = time.monotonic() - began >= seconds
            raise Unreadable(
                f"reading it took longer than the limit of {seconds:g} s" if late else "its reader crashed"
            )
    failed, text = answer
    if failed:
        raise Unreadable(text)
    return text


def _take() -> _Worker:
    with suppress(Empty):
        while (worker := _idle.get_nowait()).process.poll() is not None:
            worker.stop()
        return worker
    try:
        return _Worker()
    except OSError as error:
        raise Unreadable(f"its reader could not be started: {error}") from None


@atexit.register
def _stop_idle() -> None:
    while not _idle.empty():
        _idle.get().stop()


def serve() -> None:
    """The worker's loop. The watchdog is a C thread, so it ends the process whatever a parser is doing."""
    from webwatch.pages.documents.formats import parse

    _limit_memory()
    requests, answers, sys.stdout = sys.stdin.buffer, sys.stdout.buffer, sys.stderr
    while head := requests.read(_REQUEST.size):
        seconds, size = _REQUEST.unpack(head)
        faulthandler.dump_traceback_later(seconds, exit=True)
        try:
            failed, text = False, parse(requests.read(size))
        except Unreadable as error:
            failed, text = True, str(error)
        except MemoryError:
            failed, text = True, f"reading it took more memory than the limit of {MAX_MEMORY >> 20} MB"
        except Exception as error:  # the parsers raise all kinds on damaged files
            failed, text = True, f"it is damaged: {str(error)[:200] or type(error).__name__}"
        faulthandler.cancel_dump_traceback_later()
        data = text[: MAX_CHARACTERS + 1].encode(errors="replace")
        answers.writelines([_ANSWER.pack(failed, len(data)), data])
        answers.flush()


def _limit_memory() -> None:
    """Where the system allows it: Linux does."""
    with suppress(ImportError, ValueError, OSError):
        import resource

        resource.setrlimit(resource.RLIMIT_AS, (MAX_MEMORY, MAX_MEMORY))
