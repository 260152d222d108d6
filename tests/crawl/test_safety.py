"""Secrets, private addresses and TLS."""

import datetime
import ipaddress
import ssl
import warnings

from cryptography import x509
from cryptography.hazmat.primitives import hashes, serialization
from cryptography.hazmat.primitives.asymmetric import dh, rsa

from tests.server import Reply
from tests.sites import Board, prose
from webwatch.model.base import Body
from webwatch.store.bodies import unpack

SECRETS = {"KEY": "k3y+v/alue==", "TOKEN": "t0ken-value", "SESSION": "c00kie-value"}


def test_secrets_go_to_the_sites_own_host_and_nowhere_else(project, servers):
    own, other = servers(), servers()
    project.env |= SECRETS
    own.serve("/", lambda request: prose(1, request.path + "&page=x", "away", "leak?t=${TOKEN}"))
    own.serve("/away", Reply("", 302, headers={"Location": other.serve("/there", prose(2))}))
    keys = {"headers": {"X-Token": "${TOKEN}"}, "cookies": {"s": "${SESSION}"}, "depth": 1}
    project.configure(sites={"site": {"url": own.origin + "/?key=${KEY}"} | keys})
    records = project.crawl("--verbose", baselines=True)
    assert own.origin + "/?key=${KEY}" in [record["url"] for record in records]
    first = next(request for request in own.received if request.target == "/?key=k3y%2Bv%2Falue%3D%3D")
    assert (first.headers["X-Token"], first.headers["Cookie"]) == ("t0ken-value", "s=c00kie-value")
    assert other.targets == ["/there"] and not any("t0ken" in target for target in own.targets)
    with project.store() as store:
        kept = [unpack(body).body.decode() for body in store.scan(Body)]
    files = [path.read_bytes().decode("latin-1") for path in project.path.iterdir()]
    shown = " ".join(
        [project.last.stderr, *kept, *files, *(str(request.headers) for request in other.received)]
    )
    assert not any(part in shown for part in ("k3y", "t0ken", "c00kie"))


def test_a_public_site_cannot_steer_the_crawler_to_a_private_address(project, servers):
    """The public site stands behind a loopback proxy, and a stub resolver names both."""
    proxy, inside = servers(), servers()
    names = {"public.test": "93.184.216.34", "inside.test": inside.address}
    project.patch(f"import socket\nsocket.gethostbyname = lambda name: {names}.get(name, name)")
    by_name, by_number = f"http://inside.test:{inside.port}/a", inside.origin + "/b"
    board = Board(proxy, files=True)
    view = proxy.pages["/bbs/view.do"]
    proxy.serve("/bbs/view.do", lambda request: view(request).replace("download.do", by_name))
    proxy.serve("/", prose(1, by_name, by_number, "away", "local"))
    proxy.serve("/away", Reply("", 302, headers={"Location": by_number}))
    proxy.serve("/local", Reply("", 302, headers={"Location": f"file://{project.path}/webwatch.toml"}))
    public = ["http://public.test/", board.url.replace(proxy.origin, "http://public.test")]
    owned = {"url": inside.serve("/owned", prose(2))}
    project.configure(
        sites={"site": {"url": public, "proxy": proxy.origin, "depth": 1, "allow": "."}, "owned": owned}
    )
    records = project.crawl(baselines=True)
    assert len(records) == 13 and inside.targets == ["/owned"]
    assert all(target.startswith("http://public.test/") for target in proxy.targets)
    assert {"private" in file["error"] for record in records for file in record["attachments"]} == {True}


def test_a_site_from_the_web_page_needs_leave_to_be_private(project, server):
    sites = {"site": {"url": server.serve("/", prose(1)), "from_web": True}}
    project.configure(sites=sites)
    assert project.crawl(baselines=True) == server.received == []
    assert "allow_private" in project.health().error
    project.configure(sites=sites, serve={"allow_private": True})
    assert len(project.crawl(baselines=True)) == 1


def certificate(name, key, issuer=None):
    subject = x509.Name([x509.NameAttribute(x509.NameOID.COMMON_NAME, name)])
    parent, parent_key = issuer or (None, key)
    now = datetime.datetime.now(datetime.UTC)
    builder = x509.CertificateBuilder(
        parent.subject if parent else subject,
        subject,
        key.public_key(),
        x509.random_serial_number(),
        now - datetime.timedelta(1),
        now + datetime.timedelta(1),
    ).add_extension(x509.BasicConstraints(ca=name != "localhost", path_length=None), critical=True)
    if name == "localhost":
        own = x509.IPAddress(ipaddress.ip_address("127.0.0.1"))
        builder = builder.add_extension(x509.SubjectAlternativeName([own]), critical=False)
    return builder.sign(parent_key, hashes.SHA256())


def test_old_and_misconfigured_tls_servers_name_the_setting_that_helps(project, servers, tmp_path):
    pem = serialization.Encoding.PEM
    key = rsa.generate_private_key(65537, 2048)
    root = certificate("root", key)
    middle = certificate("middle", key, (root, key))
    leaf = certificate("localhost", key, (middle, key))
    (tmp_path / "root.pem").write_bytes(root.public_bytes(pem))
    project.env["SSL_CERT_FILE"] = str(tmp_path / "root.pem")

    def serve(chain, version=None, weak_dh=False):
        secret = key.private_bytes(pem, serialization.PrivateFormat.PKCS8, serialization.NoEncryption())
        (tmp_path / "own.pem").write_bytes(secret + b"".join(own.public_bytes(pem) for own in chain))
        context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
        context.set_ciphers(f"{'DHE' if weak_dh else 'ALL'}:@SECLEVEL=0")
        context.load_cert_chain(tmp_path / "own.pem")
        with warnings.catch_warnings(action="ignore"):
            if version:
                context.minimum_version = context.maximum_version = version
            if weak_dh:
                group = dh.generate_parameters(2, 1024).parameter_bytes(
                    pem, serialization.ParameterFormat.PKCS3
                )
                (tmp_path / "dh.pem").write_bytes(group)
                context.load_dh_params(tmp_path / "dh.pem")
        return {"url": servers(tls=context, address="127.0.0.1").serve("/", prose(1))}

    sites = {
        "healthy": serve([leaf, middle]),
        "old": serve([leaf, middle], ssl.TLSVersion.TLSv1),
        "weak": serve([leaf, middle], ssl.TLSVersion.TLSv1_2, weak_dh=True),
        "bare": serve([leaf]),
    }
    project.configure(sites=sites)
    assert [record["site"] for record in project.crawl(baselines=True)] == ["healthy"]
    remedies = {"old": "legacy", "weak": "legacy", "bare": "unverified"}
    for name, tls in remedies.items():
        assert f'tls = "{tls}"' in project.health(name).error
    project.configure(
        sites=sites | {f"{name}2": sites[name] | {"tls": tls} for name, tls in remedies.items()}
    )
    assert sorted(record["site"] for record in project.crawl(baselines=True)) == ["bare2", "old2", "weak2"]
