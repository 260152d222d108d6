"""A site's `tls` key as a policy for Twisted."""

from functools import cached_property

import certifi
from OpenSSL import SSL
from scrapy.core.downloader.tls import _ScrapyClientTLSOptions26 as UnverifiedOptions
from twisted.internet._sslverify import ClientTLSOptions
from twisted.web.iweb import IPolicyForHTTPS
from zope.interface import implementer


@implementer(IPolicyForHTTPS)
class TlsPolicy:
    """All connections share one context. Scrapy's policy makes one for each, at 4 ms of CPU."""

    def __init__(self, tls: str) -> None:
        self.tls = tls

    @cached_property
    def context(self) -> SSL.Context:
        context = SSL.Context(SSL.TLS_CLIENT_METHOD)
        context.set_options(SSL.OP_ALL)
        context.set_default_verify_paths()
        context.load_verify_locations(certifi.where())  # macOS and Windows have no default paths
        if self.tls == "strict":
            context.set_min_proto_version(SSL.TLS1_2_VERSION)
            context.set_cipher_list(b"DEFAULT:@SECLEVEL=2")
        else:
            context.set_options(SSL.OP_LEGACY_SERVER_CONNECT)
            context.set_cipher_list(b"DEFAULT:@SECLEVEL=0")
        return context

    def creatorForNetloc(self, hostname: bytes, port: int) -> ClientTLSOptions:
        options = UnverifiedOptions if self.tls == "unverified" else ClientTLSOptions
        return options(lambda _: SSL.Connection(self.context), hostname.decode())
