"""The `webwatch` command as a child of the service. It ends with the service, however that ends.

The first argument is the child's own copy of the configuration.
"""

import os
import signal
import sys
from pathlib import Path
from threading import Thread

from webwatch.cli import main


def _end_with_parent(copy: Path) -> None:
    os.read(sys.stdin.fileno(), 1)  # Nothing is written to the pipe: this returns when it closes.
    copy.unlink(missing_ok=True)
    if sys.platform != "win32":
        os.killpg(os.getpid(), signal.SIGKILL)
    os._exit(1)


if __name__ == "__main__":
    os.environ["WEBWATCH_CONFIG"] = sys.argv[1]
    Thread(target=_end_with_parent, args=(Path(sys.argv[1]),), daemon=True).start()
    main(sys.argv[2:], prog_name="webwatch")
