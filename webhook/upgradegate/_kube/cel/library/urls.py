"""Kubernetes' URL library."""

from upgradegate._kube.cel.cost import scan_first
from upgradegate._kube.cel.errors import EvaluationError
from upgradegate._kube.cel.library.registry import Library
from upgradegate._kube.cel.values import Opaque
from upgradegate._kube.go import urls
from upgradegate._kube.go.text import parses_with

LIBRARY = Library()


class UrlValue(Opaque):
    type_name = "kubernetes.URL"

    def __init__(self, parts: urls.Url) -> None:
        self.parts = parts
        self.key = parts._replace(path=parts.escaped_path())


@LIBRARY.function("url", str, cost=scan_first)
def _url(text: str) -> UrlValue:
    try:
        urls.parse_request_uri(text)
        return UrlValue(urls.parse_url(text))
    except ValueError as error:
        raise EvaluationError(f"URL parse error during conversion from string: {error}") from None


LIBRARY.function("isURL", str)(parses_with(urls.parse_request_uri))
LIBRARY.method("getScheme", UrlValue)(lambda url: url.parts.scheme)
LIBRARY.method("getHost", UrlValue)(lambda url: url.parts.host)
LIBRARY.method("getHostname", UrlValue)(lambda url: url.parts.host_and_port()[0])
LIBRARY.method("getPort", UrlValue)(lambda url: url.parts.host_and_port()[1])
LIBRARY.method("getEscapedPath", UrlValue)(lambda url: url.parts.escaped_path())
LIBRARY.method("getQuery", UrlValue)(lambda url: url.parts.query_values())
