"""A post's attachments."""

import asyncio
from codecs import BOM_UTF8

from msgspec.structs import replace

from webwatch.changes.decide import earlier_file
from webwatch.crawl.client import Client, validators
from webwatch.crawl.failures import FetchError
from webwatch.crawl.visit import Visit
from webwatch.model.base import Body, digest
from webwatch.model.reading import Attachment, Source
from webwatch.pages.markup import Unreadable
from webwatch.store import bodies

MAX_FILES = 50


async def check_files(
    visit: Visit, files: list[Attachment], before: list[Attachment], referer: str, *, conditional: bool
) -> tuple[list[Attachment], dict[str, str], list[Body]]:
    """Each file as it is now, and the new texts, by id and packed. One that fails stays as it was."""
    checked, texts, packed = [], {}, []
    for n, file in enumerate(files):
        old = earlier_file(file, before)
        text = ""
        if old:
            same = {} if old.link == file.link else {"etag": "", "modified": ""}
            file = replace(old, url=file.url, link=file.link, **same)
        link = file.link
        if link is None:
            file = replace(file, error="the page does not show how to fetch it")
        elif n >= MAX_FILES:
            file = replace(file, link=None, error=f"only the first {MAX_FILES} files of a post are fetched")
        elif visit.scope.denies(link.url):
            file = replace(file, link=None, error="its address matches `deny`")
        else:
            file, text = await _check(visit.client, file, referer, conditional)
        if text:
            packed.append(bodies.pack_text(text))
            file.text, texts[packed[-1].id] = packed[-1].id, text
        checked.append(file)
    return checked, texts, packed


async def _check(client: Client, file: Attachment, referer: str, conditional: bool) -> tuple[Attachment, str]:
    assert file.link
    known = {"etag": file.etag, "modified": file.modified} if conditional else {}
    try:
        response = await client.fetch(client.request(file.link, referer=referer, **known))
        if response.status == 304 and file.digest:
            return file, ""
        source = client.source(response)
        if _is_stand_in(source, file.name):
            raise FetchError("the server sent a web page or a message in its place")
        if file.digest not in ("", digest(source.body)) and ("partial" in response.flags or not file.text):
            again = await client.fetch(client.request(file.link, referer=referer))
            if again.body != source.body:
                raise FetchError("it was cut off, or differs at each download")
    except FetchError as error:
        return (file if file.digest else replace(file, error=str(error))), ""
    file = replace(file, **validators(response))
    if file.digest == digest(source.body):
        return file, ""
    from webwatch.pages.documents import extract

    file = replace(file, digest=digest(source.body), size=len(source.body), text="", error="")
    try:
        return file, await asyncio.to_thread(extract, source.body, file.name, source.type)
    except Unreadable as error:
        return replace(file, error=str(error)), ""


def _is_stand_in(source: Source, name: str) -> bool:
    """Boards answer 200 with a page or JSON when a download fails. Some spreadsheets are HTML, though."""
    start = source.body[:500].removeprefix(BOM_UTF8).lstrip().lower()
    is_text = start.startswith((b"<!doctype html", b"<html", b"<script", b"<head", b"<meta", b'{"'))
    return not start or (is_text and not name.lower().endswith((".html", ".htm", ".json", ".xls", ".doc")))
