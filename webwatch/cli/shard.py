"""`webwatch shard`."""

import os
from contextlib import closing

import click

from webwatch.config.load import load
from webwatch.model.base import WebwatchError
from webwatch.store.connect import connect


@click.command()
def command() -> None:
    """Shard the collections that grow, on the cluster whose mongos MONGO_URI names. It is safe to repeat."""
    if not (uri := os.environ.get("MONGO_URI", "").strip()):
        raise WebwatchError("Set MONGO_URI to the cluster's mongos, as in mongodb://host:27017/webwatch")
    with closing(connect(load(), uri)) as store:
        from webwatch.upkeep.shard import shard

        for name, before in shard(uri):
            click.echo(f"{name}: {'was already' if before else 'is now'} sharded", err=True)
    click.echo(f"{store.location} is sharded on hashed _id.")
