import email
import email.policy
import json
import logging
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from threading import Event

import pytest
from aiosmtpd.controller import Controller
from msgspec.structs import replace

from tests.alerts.kit import Hook, change, found, rules, until
from tests.server import Reply
from tests.stores import free_port
from webwatch.alerts import delivery
from webwatch.alerts.backlog import backlog
from webwatch.alerts.channels import ChannelError
from webwatch.alerts.delivery import Courier, deliver
from webwatch.alerts.sending import BACK_OFF
from webwatch.alerts.trial import problems, try_channel
from webwatch.config.load import load
from webwatch.config.schema import Alert
from webwatch.model.alerts import Notice
from webwatch.model.changes import Edit
from webwatch.model.reading import Attachment


def dispatch_at(store, config, now):
    courier = Courier(store, lambda: now)
    courier.dispatch(config)
    courier.finish(10, 0)


def test_a_failing_channel_is_retried_and_a_healthy_one_is_not_sent_it_again(store, servers):
    healthy, flaky = Hook(servers()), Hook(servers(), 500, 500)
    config = rules(mine={"to": [healthy.address, flaky.address]})
    found(store, config, change(1))
    deliver(store, config)
    assert "500" in backlog(store)["mine"].error
    for _ in range(3):
        deliver(store, config)
    assert len(healthy.messages) == 1 and flaky.messages == healthy.messages
    assert change(1).url in healthy.text and change(1).id in healthy.text


def test_the_service_gathers_a_burst_and_backs_off(sqlite_store, server):
    config = rules(mine={"to": Hook(server, *[500] * 9).address})
    found(sqlite_store, config, change(1), change(2))
    now = max(notice.created for notice in sqlite_store.scan(Notice))
    dispatch_at(sqlite_store, config, now + 0.01)
    assert not server.received
    now += delivery.QUIET + 0.01
    for attempts, wait in enumerate(BACK_OFF[:4], 1):
        dispatch_at(sqlite_store, config, now)
        dispatch_at(sqlite_store, config, now + wait - 0.5)
        assert len(server.received) == attempts
        now += wait + 0.1


def test_senders_working_at_once_send_each_change_once(store, server):
    hook = Hook(server)
    config = rules(mine={"to": hook.address}, twin={"to": hook.address})
    changes = [change(number, text="본문 " * 100) for number in range(250)]
    found(store, config, *changes)
    with ThreadPoolExecutor() as pool:
        list(pool.map(lambda _: deliver(store, config), range(4)))
    assert {hook.text.count(item.url) for item in changes} == {1}
    assert all(len(message["message"]) <= 32768 for message in hook.messages)


def test_a_sender_killed_in_the_middle_of_a_message_loses_nothing(project, sqlite_store, server):
    hook, held = Hook(server), Event()
    receive = server.pages["/hook"]
    server.serve("/hook", lambda request: held.set() or request.rfile.read(1) or None)
    project.configure(alerts={"mine": {"to": hook.address}})
    config = load(project.path / "webwatch.toml")
    found(sqlite_store, config, change(1))
    with project.start("alerts", "waiting", "--send") as sender:
        until(held.is_set)
        server.serve("/hook", receive)
        deliver(sqlite_store, config)
        assert not hook.messages
        sender.kill()
    deliver(sqlite_store, config)
    assert change(1).id in hook.text


def test_a_slow_channel_holds_up_neither_another_nor_the_crawl(sqlite_store, servers, monkeypatch):
    slow, quick = Hook(servers()), Hook(servers())
    config = rules(mine={"to": [slow.address, quick.address]})
    found(sqlite_store, config, change(1))
    deliver(sqlite_store, config)  # loads Apprise, which alone may outlast the patience below
    monkeypatch.setattr(delivery, "PATIENCE", 2)
    monkeypatch.setattr(delivery, "LAST_MESSAGE", 0.1)
    slow.answering.clear()
    found(sqlite_store, config, change(2))
    deliver(sqlite_store, config)
    assert until(lambda: change(2).id in quick.text) and change(2).id not in slow.text
    slow.answering.set()
    until(lambda: not backlog(sqlite_store))


def test_a_receiver_with_a_limit_of_its_own_gets_smaller_messages(sqlite_store, server):
    taken = []

    def small(request):
        if len(text := json.loads(request.body)["message"]) > 2000:
            return Reply(status=413)
        taken.append(text)
        return "ok"

    config = rules(mine={"to": server.serve("/", small).replace("http", "json")})
    changes = [change(n, kind="updated", edits=[Edit("가" * 500, "나" * 500)] * 10) for n in range(9)]
    found(sqlite_store, config, *changes)
    deliver(sqlite_store, config)
    assert {"".join(taken).count(item.url) for item in changes} == {1}


def test_alerts_keep_their_order_across_a_failure(sqlite_store, server):
    hook = Hook(server, 500)
    config = rules(mine={"to": hook.address})
    for number in (1, 2):
        found(sqlite_store, config, change(number))
        deliver(sqlite_store, config)
    assert len(hook.messages) == 1 and hook.text.index(change(1).id) < hook.text.index(change(2).id)


@pytest.mark.parametrize("status", [400, 500])
def test_a_message_that_is_always_refused_does_not_block_the_rest(sqlite_store, server, status):
    def picky(request):
        return Reply(status=status if change(1).id.encode() in request.body else 200)

    config = rules(mine={"to": server.serve("/", picky).replace("http", "json")})
    for number in (1, 2):
        found(sqlite_store, config, change(number))
        deliver(sqlite_store, config)
    assert [notice.event.id for notice in sqlite_store.scan(Notice, {"state": "sent"})] == [change(2).id]


@pytest.mark.parametrize("wrong", ["slak://a/b/c", "slack://", "json://${NOT_SET_ANYWHERE}/"])
def test_alerts_wait_for_a_wrong_address_to_be_corrected(sqlite_store, server, wrong):
    broken = rules(mine={"to": wrong})
    found(sqlite_store, broken, change(1))
    deliver(sqlite_store, broken)
    assert backlog(sqlite_store)["mine"].error

    hook = Hook(server)
    deliver(sqlite_store, rules(mine={"to": hook.address}))
    assert change(1).url in hook.text and not backlog(sqlite_store)


def test_no_token_reaches_the_store_or_the_log(sqlite_store, tmp_path, server, monkeypatch, caplog):
    caplog.set_level(logging.DEBUG)
    monkeypatch.setenv("TOKEN", "expanded-s3cret")
    here, closed = server.origin.replace("http", "json"), f"json://127.0.0.1:{free_port()}"
    to = [
        f"{here}/${{TOKEN}}",
        f"{closed}/literal-s3cret?key=${{TOKEN}}",
        f"{here}/?method=s3cret",
        "nothing://s3cret",
    ]
    config = rules(mine={"to": to})
    found(sqlite_store, config, change(1))
    deliver(sqlite_store, config)
    assert server.targets == ["/expanded-s3cret"]
    assert all(notice.error for notice in sqlite_store.scan(Notice))
    assert "Connection refused" in caplog.text and "s3cret" not in caplog.text.lower()
    assert not any(b"s3cret" in file.read_bytes().lower() for file in tmp_path.glob("webwatch.db*"))


class Inbox(list):
    """An SMTP server's mail. It turns away the recipients in `full`."""

    full = ()

    async def handle_RCPT(self, server, session, envelope, address, options):
        if address in self.full:
            return "452 Mailbox full"
        envelope.rcpt_tos.append(address)
        return "250 OK"

    async def handle_DATA(self, server, session, envelope):
        self.append(email.message_from_bytes(envelope.content, policy=email.policy.default))
        return "250 OK"


@pytest.fixture
def inbox():
    smtp = Controller(inbox := Inbox(), hostname="127.0.0.1", port=free_port())
    inbox.address = f"mailto://127.0.0.1:{smtp.port}?from=watch@example.org&to=me@example.org"
    smtp.start()
    yield inbox
    smtp.stop()


def test_a_failing_recipient_does_not_make_another_get_it_twice(store, inbox):
    config = rules(mine={"to": inbox.address + ",you@example.org"})
    inbox.full = ["you@example.org"]
    for number in (1, 2):
        found(store, config, change(number))
        deliver(store, config)
    inbox.full = []
    deliver(store, config)
    for recipient in ("me@example.org", "you@example.org"):
        text = "".join(mail.get_body().get_content() for mail in inbox if mail["To"] == recipient)
        assert [text.count(change(number).id) for number in (1, 2)] == [1, 1]


def test_an_email_arrives_with_page_text_as_text(sqlite_store, inbox):
    config = rules(mine={"to": inbox.address})
    file = Attachment(name="공고문.hwp", url="https://board.example/down?f=1")
    title = "<공고> 모집\r\nBcc: other@example.org"
    found(sqlite_store, config, change(1, title=title, summary=["<img src=x> 요약"], attachments=[file]))
    deliver(sqlite_store, config)
    [mail] = inbox
    assert mail["Subject"] == "[새 글] <공고> 모집 Bcc: other@example.org" and mail["Bcc"] is None
    markup, plain = (mail.get_body((kind,)).get_content() for kind in ("html", "plain"))
    assert "&lt;img src=x&gt; 요약" in markup and f'href="{file.url}"' in markup
    assert change(1).url in plain and "공고문.hwp" in plain


def test_a_rule_from_the_web_reaches_a_private_address_only_if_the_file_allows_it(sqlite_store, server):
    hook = Hook(server)
    rule = {"to": hook.address, "from_web": True}
    found(sqlite_store, rules(mine=rule), change(1))
    deliver(sqlite_store, rules(mine=rule))
    assert not server.received and "private address" in backlog(sqlite_store)["mine"].error
    deliver(sqlite_store, rules(mine=rule, serve={"allow_private": True}))
    assert change(1).url in hook.text


def test_a_channel_from_the_web_is_not_redirected_to_a_private_address(servers, monkeypatch):
    public, private = servers(), servers()
    monkeypatch.setattr("webwatch.alerts.guard.is_private", lambda ip: ip != public.address)
    address = public.serve("/", Reply(status=307, headers={"Location": private.origin}))
    with pytest.raises(ChannelError, match="private address"):
        try_channel(rules(), address.replace("http", "json"), from_web=True)
    assert public.received and not private.received


@pytest.fixture
def proxy(servers, monkeypatch):
    """The machine's proxy, which is private, and answers for every host itself. Only `public` is public."""
    proxy = servers()
    proxy.public = servers()
    monkeypatch.setattr("webwatch.alerts.guard.is_private", lambda ip: ip != proxy.public.address)
    for name in ("http_proxy", "https_proxy"):
        monkeypatch.setenv(name, proxy.origin)
    monkeypatch.setenv("no_proxy", proxy.address)
    return proxy


def test_a_channel_from_the_web_goes_through_the_machines_private_proxy(proxy):
    proxy.serve("/hook", "ok")
    try_channel(rules(), proxy.public.origin.replace("http", "json") + "/hook", from_web=True)
    assert proxy.targets == [proxy.public.origin + "/hook"]
    with pytest.raises(ChannelError, match="did not arrive"):  # It is asked for a tunnel, and has none.
        try_channel(rules(), proxy.public.origin.replace("http", "jsons"), from_web=True)


def test_a_channel_from_the_web_reaches_nothing_private_through_the_proxy(proxy, servers):
    private = servers()
    proxy.serve("/moved", Reply(status=307, headers={"Location": private.origin}))
    for address in (
        private.origin.replace("http", "json"),
        private.origin.replace("http", "jsons"),
        proxy.origin.replace("http", "json"),
        proxy.public.origin.replace("http", "json") + "/moved",
    ):
        with pytest.raises(ChannelError, match="private address"):
            try_channel(rules(), address, from_web=True)
    assert proxy.targets == [proxy.public.origin + "/moved"] and not private.received


@pytest.mark.parametrize(
    "address",
    [
        "json://hook.invalid/${HOME}",
        "syslog://",
        "SYSLOG://",
        "dbus://",
        "sealed://1234",
        "slack://TAAAAAAAA/BAAAAAAAA/cccccccccccccccccccccccc?Template=absent.json",
        "mailto://me:word@mail.invalid?pgp%70ub=absent.asc",
    ],
)
def test_a_channel_from_the_web_cannot_use_this_machine(address):
    [problem] = problems(rules(serve={"allow_private": True}), Alert(to=(address,), from_web=True))
    assert problem.startswith("to: ")


def test_apprise_is_not_loaded_when_nothing_is_waiting(project):
    project.configure(alerts={"mine": {"to": "json://unused.invalid"}})
    code = (
        "import sys; from webwatch.cli import main;"
        "main(['alerts', 'waiting', '--send'], standalone_mode=False);"
        "assert 'apprise' not in sys.modules"
    )
    subprocess.run([sys.executable, "-c", code], cwd=project.path, env=project.env, check=True)


def test_the_test_command_reports_each_channel(project, servers):
    good, bad = Hook(servers()), Hook(servers(), 404)
    project.configure(alerts={"mine": {"to": [good.address, bad.address]}})
    done = project.run("alerts", "test", check=False)
    first, second = done.stdout.splitlines()
    assert first == "mine, address 1: sent" and "404" in second and done.returncode == 1
    assert len(good.messages) == 1


def test_waiting_alerts_follow_a_rule_that_was_renamed(sqlite_store, server):
    found(sqlite_store, rules(old={"to": "slak://a/b/c"}), change(1))
    hook = Hook(server)
    deliver(sqlite_store, rules(new={"to": hook.address}))
    assert change(1).url in hook.text and not backlog(sqlite_store)


def test_a_channel_from_the_web_is_not_told_the_files_secrets(sqlite_store, server):
    hook, url = Hook(server), "https://board.example/list?serviceKey=LITERALKEY123"
    config = rules(mine={"to": hook.address, "from_web": True}, serve={"allow_private": True})
    config.sites["board"] = replace(config.sites["board"], url=(url,))
    found(sqlite_store, config, replace(change(1), url=url))
    deliver(sqlite_store, config)
    assert "board.example" in hook.text and "LITERALKEY123" not in hook.text
