"""`spec.conversion`: its strategy, and how to reach its webhook."""

from collections.abc import Iterator

from upgradegate._kube.go import names
from upgradegate._kube.go.urls import parse_url
from upgradegate._kube.objects import JsonObject
from upgradegate._schema.errors import (
    ROOT,
    FieldPath,
    Violation,
    forbidden,
    invalid,
    not_supported,
    required,
    text_list,
)
from upgradegate._schema.install.crd_errors import renamed, shortened

_CONVERSION = ROOT.child("spec", "conversion")
_CLIENT = renamed(_CONVERSION, "webhookClientConfig", "webhook", "clientConfig")
_REVIEWS = renamed(_CONVERSION, "conversionReviewVersions", "webhook", "conversionReviewVersions")
_STRATEGIES = ("None", "Webhook")
_KNOWN_REVIEWS = ("v1", "v1beta1")
_URL_FORM = "; desired format: https://host[/path]"


def conversion_errors(spec: JsonObject) -> Iterator[Violation]:
    conversion = spec.get("conversion", {"strategy": "None"})
    strategy, webhook = conversion.get("strategy", ""), conversion.get("webhook", {})
    path = _CONVERSION.child("strategy")
    if strategy != "None" and spec.get("preserveUnknownFields"):
        yield invalid(path, strategy, "must be None if spec.preserveUnknownFields is true")
    if strategy not in _STRATEGIES:
        yield not_supported(path, strategy, _STRATEGIES) if strategy else required(path)
    client, reviews = webhook.get("clientConfig"), webhook.get("conversionReviewVersions", [])
    if strategy == "Webhook":
        yield from _client_errors(client)
        yield from _review_errors(reviews)
        return
    for place, is_set in ((_CLIENT, client is not None), (_REVIEWS, reviews)):
        if is_set:
            yield forbidden(place, "should not be set when strategy is not set to Webhook")


def _client_errors(client: JsonObject | None) -> Iterator[Violation]:
    if client is None:
        yield required(_CLIENT, "required when strategy is set to Webhook")
    elif ("url" in client) == ("service" in client):
        yield required(_CLIENT, "exactly one of url or service is required")
    elif "url" in client:
        yield from _url_errors(client["url"], _CLIENT.child("url"))
    else:
        yield from _service_errors(client["service"], _CLIENT.child("service"))


def _url_errors(text: str, path: FieldPath) -> Iterator[Violation]:
    try:
        url = parse_url(text)
    except ValueError as error:
        yield required(path, f"url must be a valid URL: {error}{_URL_FORM}")
        return
    if url.scheme != "https":
        yield invalid(path, url.scheme, f"'https' is the only allowed URL scheme{_URL_FORM}")
    if not url.host:
        yield invalid(path, "", f"host must be specified{_URL_FORM}")
    if url.user is not None:
        yield invalid(path, url.user, "user information is not permitted in the URL")
    if url.fragment:
        yield invalid(path, url.fragment, "fragments are not permitted in the URL")
    if url.query:
        yield invalid(path, url.query, "query parameters are not permitted in the URL")


def _service_errors(service: JsonObject, path: FieldPath) -> Iterator[Violation]:
    # The server looks at each of these two under the other's name.
    for field, told in (("name", "namespace"), ("namespace", "name")):
        if not service.get(field):
            yield shortened(required(renamed(path, told, field), f"service {told} is required"), "")
    if not 1 <= (port := service.get("port", 443)) <= 65535:
        detail = "port is not valid: must be between 1 and 65535, inclusive"
        yield invalid(path.child("port"), port, detail)
    if (route := service.get("path", "")) not in ("", "/"):
        yield from (invalid(path.child("path"), route, fault) for fault in _route_faults(route))


def _route_faults(route: str) -> Iterator[str]:
    if not route.startswith("/"):
        yield "must start with a '/'"
    for index, segment in enumerate(route[1:].removesuffix("/").split("/")):
        if not segment:
            yield f"segment[{index}] may not be empty"
        else:
            yield from (f"segment[{index}]: {fault}" for fault in names.dns1123_subdomain(segment))


def _review_errors(reviews: list[str]) -> Iterator[Violation]:
    if not reviews:
        yield required(_REVIEWS)
    elif not set(reviews) & set(_KNOWN_REVIEWS):
        detail = f"must include at least one of {', '.join(_KNOWN_REVIEWS)}"
        yield invalid(_REVIEWS, text_list(reviews), detail)
    seen = set()
    for index, review in enumerate(reviews):
        faults = ["duplicate version"] if review in seen else names.dns1035_label(review)
        yield from (invalid(_REVIEWS.index(index), review, fault) for fault in faults)
        seen.add(review)
