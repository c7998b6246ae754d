"""URLs, as Go's `net/url` reads them. Python's parser refuses almost nothing."""

import re
from typing import NamedTuple
from urllib.parse import quote as percent_encode
from urllib.parse import unquote_to_bytes

from upgradegate._kube.go.addresses import parse_address
from upgradegate._kube.go.text import quote

_BAD_ESCAPE = r"%(?![0-9a-fA-F]{2})"
_HOST_FAULT = r"""%(?!25|[89a-fA-F][0-9a-fA-F])|[^-\w.~!$&'()*+,;=:\[\]<>"%\x80-\U0010ffff]"""
_ZONE_FAULT = _BAD_ESCAPE + r"""|[^-\w.~!$&'()*+,;=:\[\]<>"%\x80-\U0010ffff]"""
_PORT = r"(:[0-9]*)?"


class Url(NamedTuple):
    """The parts as written, except that the scheme is in lower case and the host is decoded."""

    scheme: str = ""
    opaque: str = ""
    user: str | None = None
    host: str = ""
    path: str = ""
    query: str | None = None
    fragment: str = ""

    def escaped_path(self) -> str:
        if re.fullmatch(r"[-\w.~!$&'()*+,;=:@\[\]%/]*", self.path, re.ASCII):
            return self.path
        return percent_encode(unquote_to_bytes(self.path), safe="$&+,/:;=@")

    def host_and_port(self) -> tuple[str, str]:
        name, colon, port = self.host.rpartition(":")
        if not colon or not re.fullmatch(_PORT, colon + port):
            name, port = self.host, ""
        return name[1:-1] if name.startswith("[") and name.endswith("]") else name, port

    def query_values(self) -> dict[str, list[str]]:
        """The query's values by key. Malformed pairs are left out."""
        values: dict[str, list[str]] = {}
        for pair in (self.query or "").replace("+", " ").split("&"):
            if pair and ";" not in pair and not re.search(_BAD_ESCAPE, pair):
                key, _, value = pair.partition("=")
                values.setdefault(_decode(key), []).append(_decode(value))
        return values


def parse_request_uri(text: str) -> Url:
    """An absolute URL or an absolute path, with no fragment. Raises ValueError."""
    try:
        return _parse(text, is_request=True)
    except ValueError as error:
        raise ValueError(f"parse {quote(text)}: {error}") from None


def parse_url(text: str) -> Url:
    """Go's `url.Parse`. Raises ValueError."""
    culprit, _, fragment = text.partition("#")
    try:
        url = _parse(culprit, is_request=False)
        culprit = text
        _refuse(_BAD_ESCAPE, fragment)
    except ValueError as error:
        raise ValueError(f"parse {quote(culprit)}: {error}") from None
    return url._replace(fragment=fragment)


def _parse(text: str, *, is_request: bool) -> Url:
    if re.search(r"[\x00-\x1f\x7f]", text):
        raise ValueError("net/url: invalid control character in URL")
    if is_request and not text:
        raise ValueError("empty url")
    if text == "*":
        return Url(path=text)
    if text.startswith(":"):
        raise ValueError("missing protocol scheme")
    prefix = re.match("[A-Za-z][-A-Za-z0-9+.]*:", text)
    scheme = prefix[0][:-1].lower() if prefix else ""
    path, question_mark, query = text[prefix.end() if prefix else 0 :].partition("?")
    url = Url(scheme, query=query if question_mark else None)
    if not path.startswith("/"):
        if scheme:
            return url._replace(opaque=path)
        if is_request:
            raise ValueError("invalid URI for request")
    if path.startswith("//") and (scheme or not (is_request or path.startswith("///"))):
        authority, slash, rest = path[2:].partition("/")
        user, at_sign, host = authority.rpartition("@")
        url, path = url._replace(host=_host(host), user=user if at_sign else None), slash + rest
        _check_user(user)
    _refuse(_BAD_ESCAPE, path)
    return url._replace(path=path)


def _check_user(user: str) -> None:
    if not re.fullmatch(r"[-\w.:~!$&'()*+,;=%@]*", user, re.ASCII):
        raise ValueError("net/url: invalid userinfo")
    for part in user.split(":", 1):
        _refuse(_BAD_ESCAPE, part)


def _host(host: str) -> str:
    if "[" not in host:
        _check_port(host[host.rfind(":") :] if ":" in host else "")
        _refuse(_HOST_FAULT, host)
        return _decode(host)
    inside, bracket, port = host.rpartition("]")
    if not bracket:
        raise ValueError("missing ']' in host")
    _check_port(port)
    literal = inside.rpartition("[")[2]
    name, _, zone = literal.partition("%25")
    _refuse(_HOST_FAULT, name)
    _refuse(_ZONE_FAULT, zone)
    try:
        address, _ = parse_address(unquote_to_bytes(literal).decode(errors="surrogateescape"))
    except ValueError as error:
        raise ValueError(f"invalid host: {error}") from None
    if address.version == 4:
        raise ValueError("invalid IP-literal")
    return f"[{_decode(literal)}]{port}"


def _check_port(port: str) -> None:
    if not re.fullmatch(_PORT, port):
        raise ValueError(f"invalid port {quote(port)} after host")


def _refuse(fault: str, text: str) -> None:
    if found := re.search(fault, text, re.ASCII):
        if found[0] != "%":
            raise ValueError(f"invalid character {quote(found[0])} in host name")
        escape = text[found.start() :].encode()[:3].decode(errors="surrogateescape")
        raise ValueError(f"invalid URL escape {quote(escape)}")


def _decode(text: str) -> str:
    return unquote_to_bytes(text).decode(errors="replace")
