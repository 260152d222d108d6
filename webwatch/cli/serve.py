"""`webwatch serve`."""

import gc
import logging
import signal
import socket
from contextlib import closing, suppress

import click

from webwatch.config.load import load, location
from webwatch.config.secrets import expand
from webwatch.model.base import WebwatchError
from webwatch.store.connect import connect

LAST_REQUESTS = 3


@click.command()
@click.option("--host", default="127.0.0.1", show_default=True, help="Any other address needs a password.")
@click.option(
    "--port", type=click.IntRange(0, 65535), default=8000, show_default=True, help="0 takes a free one."
)
def command(host: str, port: int) -> None:
    """Run the web page, API, schedule, streams and alerts, until Ctrl-C."""
    import uvicorn

    from webwatch.service.runner import Service
    from webwatch.web.app import create_app
    from webwatch.web.desk import Desk
    from webwatch.web.guard import is_loopback

    logging.basicConfig(format="%(asctime)s %(levelname)s %(message)s", datefmt="%Y-%m-%d %H:%M:%S")
    logging.getLogger("webwatch").setLevel(logging.INFO)
    config = load()
    if not expand(config.serve.password) and not is_loopback(host):
        raise WebwatchError(
            f"Listening on {host} needs a password; in {config.path}, add a heading [serve] and, under it, "
            'password = "${WEBWATCH_PASSWORD}"'
        )
    # uvicorn raises the signal again once it has stopped, and the service must still be wound up.
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    with _listen(host, port) as listener, closing(connect(config)) as store, suppress(KeyboardInterrupt):
        desk = Desk(store, Service(store, location()), host)
        settings = uvicorn.Config(
            create_app(desk),
            log_config=None,
            access_log=False,
            server_header=False,
            ws="none",
            lifespan="off",
            timeout_graceful_shutdown=LAST_REQUESTS,
        )
        gc.freeze()  # Or each full collection would walk the libraries too, and hold up a view for 40 ms.
        try:
            desk.service.start()
            shown = f"[{host}]" if ":" in host else host
            click.echo(
                f"webwatch is at http://{shown}:{listener.getsockname()[1]}/ (Ctrl-C stops it)", err=True
            )
            uvicorn.Server(settings).run([listener])
        finally:
            desk.close()


def _listen(host: str, port: int) -> socket.socket:
    try:
        listener = socket.create_server(
            (host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET
        )
    except OSError as error:
        cause = (error.strerror or str(error)).partition(" (while")[0]
        raise WebwatchError(
            f"Cannot listen on {host}, port {port}: {cause}; choose another --host or --port"
        ) from None
    # asyncio sets this only on its own sockets. Without it, each answer on a kept connection waits 40 ms.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener
