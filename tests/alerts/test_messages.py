import random

import pytest
from markdown_it import MarkdownIt
from msgspec.structs import replace
from selectolax.lexbor import LexborHTMLParser

from tests.alerts.kit import change
from webwatch.alerts.channels import Channel
from webwatch.alerts.entries import of_change
from webwatch.alerts.messages import compose, first_group
from webwatch.alerts.transport import Transport
from webwatch.model.changes import Edit
from webwatch.model.reading import Attachment

HOSTILE = "<!channel> <@U123> @everyone x@here [눌러](http://a.example) <b>굵게</b> *별* `x` a@b.kr"
CHANNELS = {
    "slack": "slack://TAAAAAAAA/BAAAAAAAA/cccccccccccccccccccccccc",
    "discord": f"discord://{'1' * 18}/{'t' * 64}",
    "telegram": "tgram://123456789:abcdefg_hijklmnop/100",
    "ntfy": "ntfys://ntfy.invalid/topic",
    "sms": f"twilio://AC{'a' * 32}:{'b' * 32}@15550000000/15550000001",
    "rocket": "rocket://user:word@chat.invalid/#room",
}


@pytest.mark.parametrize("markup", ["html", "markdown"])
def test_page_text_stays_text(markup):
    post = change(1, title=HOSTILE, text="# " + HOSTILE)
    body = compose([of_change(post)], markup).body
    tree = LexborHTMLParser(MarkdownIt().render(body) if markup == "markdown" else body)
    assert [link.attributes["href"] for link in tree.css("a")] == [post.url]
    assert len(tree.css("b, strong")) == 1 and not tree.css("em, code, h1")
    assert tree.text().replace("\u200b", "").count(HOSTILE) == 2


@pytest.mark.parametrize("markup", ["text", "html", "markdown"])
def test_page_text_mentions_nobody(markup):
    message = compose([of_change(change(1, title=HOSTILE))], markup)
    for text in (message.title, message.body):
        assert not any(mention in text for mention in ("<!channel", "<@U", "@everyone", "@here"))
        assert "a@b.kr" in text


def test_mentions_that_apprise_finds_in_any_case_or_by_number_are_hidden():
    post = replace(change(1, title="a@123456 y@Everyone"), url="https://board.example/?a@&777")
    body = compose([of_change(post)], "markdown").body
    assert not any(mention in body for mention in ("@123456", "@Everyone", "@&777"))


def test_mattermost_gets_escaped_markdown():
    assert Transport(Channel("mmosts://chat.invalid/abcdefghijklmnopqrstuvwxyz")).markup == "markdown"


def test_an_edit_deep_in_a_paragraph_is_shown():
    edit = Edit("안내 " * 500 + "마감 3일", "안내 " * 500 + "마감 5일")
    body = compose([of_change(change(1, kind="updated", edits=[edit]))], "text").body
    assert "마감 3일" in body and "마감 5일" in body


@pytest.mark.parametrize("service", CHANNELS)
def test_apprise_never_has_to_split_a_message_and_every_link_survives(service):
    chance = random.Random(service)
    transport, sent = Transport(Channel(CHANNELS[service])), []
    transport._plugin.send = lambda body, **_: sent.append(body) or True

    def text():
        return "".join(chance.choices("가나다 ab<&_:*🎉", k=chance.choice([3, 60, 10_000])))

    files = [Attachment(name=text(), url=f"https://board.example/f/{n}") for n in range(8)]
    changes = [
        change(
            n, kind="updated", title=text(), text=text(), edits=[Edit(text(), text())] * 6, attachments=files
        )
        for n in range(30)
    ]
    left, messages = [of_change(item) for item in changes], 0
    while left:
        group = first_group(left, transport.markup, transport.fits)
        transport.send(compose(group, transport.markup))
        left, messages = left[len(group) :], messages + 1
    assert len(sent) == messages
    whole = "\n".join(sent).replace("&amp;", "&")
    assert all(item.url in whole and whole.count(item.id) == 1 for item in changes)
