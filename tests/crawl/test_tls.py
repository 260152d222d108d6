"""Old and misconfigured TLS servers."""

import datetime
import ipaddress
import socketserver
import threading
import warnings
from contextlib import suppress

import pytest
from cryptography import x509
from cryptography.hazmat.primitives import hashes
from cryptography.hazmat.primitives.asymmetric import dh, rsa
from cryptography.hazmat.primitives.serialization import Encoding, ParameterFormat
from OpenSSL import SSL

from tests.sites import prose


def certificate(name, key, parent=None, parent_key=None):
    subject = x509.Name([x509.NameAttribute(x509.NameOID.COMMON_NAME, name)])
    now, day = datetime.datetime.now(datetime.UTC), datetime.timedelta(1)
    issuer = parent.subject if parent else subject
    builder = x509.CertificateBuilder(issuer, subject, key.public_key(), 1, now - day, now + day)
    builder = builder.add_extension(x509.BasicConstraints(ca=name != "leaf", path_length=None), critical=True)
    own = x509.SubjectAlternativeName([x509.IPAddress(ipaddress.ip_address("127.0.0.1"))])
    return builder.add_extension(own, critical=False).sign(parent_key or key, hashes.SHA256())


class Handler(socketserver.BaseRequestHandler):
    def handle(self):
        connection = SSL.Connection(self.server.context, self.request)
        connection.set_accept_state()
        body = prose(1).encode()
        with suppress(SSL.Error):
            connection.recv(10_000)
            connection.sendall(b"HTTP/1.1 200 OK\r\nConnection: close\r\nContent-Type: text/html\r\n")
            connection.sendall(b"Content-Length: %d\r\n\r\n%s" % (len(body), body))


@pytest.fixture
def sites(project, tmp_path):
    key = rsa.generate_private_key(65537, 2048)
    root = certificate("root", key)
    middle = certificate("middle", middle_key := rsa.generate_private_key(65537, 2048), root, key)
    leaf = certificate("leaf", key, middle, middle_key)
    (tmp_path / "root.pem").write_bytes(root.public_bytes(Encoding.PEM))
    project.env["SSL_CERT_FILE"] = str(tmp_path / "root.pem")
    with warnings.catch_warnings(action="ignore"):
        group = dh.generate_parameters(2, 1024).parameter_bytes(Encoding.PEM, ParameterFormat.PKCS3)
    (tmp_path / "dh.pem").write_bytes(group)
    started = []

    def serve(chain, version=SSL.TLS1_3_VERSION, ciphers=b"DEFAULT"):
        server = socketserver.ThreadingTCPServer(("127.0.0.1", 0), Handler)
        server.context = context = SSL.Context(SSL.TLS_METHOD)
        context.set_cipher_list(ciphers + b":@SECLEVEL=0")
        context.set_min_proto_version(version)
        context.set_max_proto_version(version)
        context.load_tmp_dh(tmp_path / "dh.pem")
        context.use_privatekey(key)
        context.use_certificate(leaf)
        for link in chain:
            context.add_extra_chain_cert(link)
        threading.Thread(target=server.serve_forever, args=(0.02,), daemon=True).start()
        started.append(server)
        return {"url": f"https://127.0.0.1:{server.server_address[1]}/"}

    yield {
        "healthy": serve([middle]),
        "old": serve([middle], SSL.TLS1_VERSION),
        "weak": serve([middle], SSL.TLS1_2_VERSION, b"kDHE"),
        "bare": serve([]),
    }
    for server in started:
        server.shutdown()
        server.server_close()


def test_each_failure_names_its_setting_and_relaxing_one_site_leaves_the_others_strict(project, sites):
    project.configure(sites=sites)
    assert [record["site"] for record in project.crawl(baselines=True)] == ["healthy"]
    remedies = {"old": "legacy", "weak": "legacy", "bare": "unverified"}
    for name, tls in remedies.items():
        assert f'tls = "{tls}"' in project.health(name).error
    relaxed = {f"{name}2": sites[name] | {"tls": tls} for name, tls in remedies.items()}
    project.configure(sites=sites | relaxed | {"bare3": sites["bare"] | {"tls": "legacy"}})
    assert sorted(record["site"] for record in project.crawl(baselines=True)) == ["bare2", "old2", "weak2"]
