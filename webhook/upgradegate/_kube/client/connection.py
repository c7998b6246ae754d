"""Finding a cluster and its credentials. Nothing here opens a socket or starts a thread.

A kubeconfig may use impersonation and an HTTP or HTTPS proxy, but not a SOCKS proxy.
"""

import os
import ssl
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Any
from urllib.parse import urlsplit

from upgradegate._kube.files import InputError, read_file
from upgradegate._kube.files.records import suggest
from upgradegate._kube.objects import JsonObject

if TYPE_CHECKING:
    from kubernetes.client import Configuration

    from upgradegate._kube.client.rest import Client

_POD_TOKEN = Path("/var/run/secrets/kubernetes.io/serviceaccount/token")
# With any of these, kubectl runs no plugin.
_STORED_CREDENTIALS = ("token", "tokenFile", "client-certificate", "client-certificate-data")


def connect(kubeconfig: Path | None, context: str | None = None) -> "Client | None":
    """Connect a server, by the named file or the pod's own account. None if it has neither."""
    if kubeconfig:
        return _load(str(kubeconfig), context)
    if context:
        raise InputError("--context", f"there is no kubeconfig to look for {context!r} in")
    in_pod = "KUBERNETES_SERVICE_HOST" in os.environ and _POD_TOKEN.exists()
    return _load(None) if in_pod else None


def connect_like_kubectl(kubeconfig: Path | None, context: str | None = None) -> "Client":
    """Connect by the named file, else $KUBECONFIG or ~/.kube/config, else the pod's account."""
    listed = os.environ.get("KUBECONFIG") or "~/.kube/config"
    files = [] if kubeconfig else list(filter(_has_content, listed.split(os.pathsep)))
    if files:
        # The library lets the last file choose the context, and kubectl the first.
        return _load(os.pathsep.join(files), context or _first_current_context(files))
    if client := connect(kubeconfig, context):
        return client
    raise InputError(listed, "no kubeconfig is there; name one with --kubeconfig or $KUBECONFIG")


def _has_content(file: str) -> bool:
    path = Path(file).expanduser()
    return path.is_file() and any(document.data for document in read_file(path))


def _first_current_context(files: list[str]) -> str | None:
    configs = (document.data for file in files for document in read_file(Path(file).expanduser()))
    chosen = (config.get("current-context") for config in configs if isinstance(config, dict))
    return next(filter(None, chosen), None)


def _load(files: str | None, context: str | None = None) -> "Client":
    # Imported late, so that a server with no cluster does not hold the library in memory.
    from kubernetes.client import ApiClient, Configuration
    from kubernetes.config import load_incluster_config

    from upgradegate._kube.client.credentials import Credentials
    from upgradegate._kube.client.rest import Client

    configuration = Configuration(retries=False, connection_pool_maxsize=16)
    configuration.keep_alive = True
    tls = ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
    try:
        if files:
            user, namespace, login = _load_kubeconfig(files, context, configuration, tls)
        else:
            user, namespace, login = {}, _own_namespace(), None
            load_incluster_config(configuration)  # type: ignore[no-untyped-call]
        _check_proxy(configuration)
        credentials = Credentials(configuration, user, login)
        pool = ApiClient(configuration).rest_client.pool_manager
        _set_up_tls(tls, configuration)
    except Exception as error:  # The loader trusts a file's shape, so any error can come of it.
        raise InputError(files or str(_POD_TOKEN), f"cannot be used to connect: {error}") from error
    # The library keeps inline certificates in temporary files, which the first worker to exit
    # would delete from under the others.
    pool.connection_pool_kw.update(ssl_context=tls, ca_certs=None, cert_file=None, key_file=None)
    return Client(configuration.host, pool, credentials.headers, namespace or "default")


def _own_namespace() -> str | None:
    file = _POD_TOKEN.with_name("namespace")
    return file.read_text(encoding="utf-8").strip() if file.exists() else None


def _load_kubeconfig(
    files: str, context: str | None, configuration: "Configuration", tls: ssl.SSLContext
) -> tuple[JsonObject, str | None, Callable[[], str] | None]:
    """Fill in `configuration`. Returns what the library skips: user, namespace and login."""
    from kubernetes.config import kube_config

    library: Any = kube_config
    merged = library.KubeConfigMerger(files).config
    names = [each["name"] for each in merged["contexts"].value]
    if context and context not in names:
        raise ValueError(f"there is no context {context!r}{suggest(context, names)}")
    loader = library.KubeConfigLoader(merged, context or None, config_base_path=None)
    chosen = loader.current_context["context"]
    entry = merged["users"].get_with_name(chosen.get("user"), safe=True)
    cluster = merged["clusters"].get_with_name(chosen["cluster"])["cluster"]
    login = _take_over_login(entry, cluster, tls) if entry else None
    loader.load_and_set(configuration)
    user: JsonObject = dict(entry.value.get("user") or {}) if entry else {}
    if user.get("tokenFile"):
        user["tokenFile"] = Path(entry.path).absolute().parent / user["tokenFile"]
    return user, chosen.get("namespace"), login


def _take_over_login(entry: Any, cluster: Any, tls: ssl.SSLContext) -> Callable[[], str] | None:
    """Return our own login in place of one that the library gets wrong, taken out of `entry`."""
    from kubernetes.config import exec_provider

    from upgradegate._kube.client.credentials import ExecLogin, OidcLogin

    library: Any = exec_provider
    user, file = entry.value.get("user") or {}, Path(entry.path).absolute()
    provider = (user.get("auth-provider") or {}).get("name")
    if provider == "oidc":
        del user["auth-provider"]
        return OidcLogin(file, entry["name"]).token
    if provider not in (None, "gcp"):
        raise ValueError(f"the auth-provider {provider} is not supported; use its exec plugin")
    if not user.get("exec"):
        return None
    plugin = library.ExecProvider(entry["user"]["exec"], str(file.parent), cluster)
    del user["exec"]
    return None if any(map(user.get, _STORED_CREDENTIALS)) else ExecLogin(plugin.run, tls).token


def _check_proxy(configuration: "Configuration") -> None:
    from kubernetes.client.rest import should_bypass_proxies

    scheme = urlsplit(configuration.proxy or "").scheme
    if scheme.startswith("socks") and not should_bypass_proxies(
        configuration.host, configuration.no_proxy or ""
    ):
        raise ValueError(
            f"a {scheme} proxy is not supported; name an http or https one in proxy-url or "
            "$HTTPS_PROXY, or go through `kubectl proxy`"
        )


def _set_up_tls(context: ssl.SSLContext, configuration: "Configuration") -> None:
    context.verify_flags |= ssl.VERIFY_X509_PARTIAL_CHAIN
    if not configuration.verify_ssl:
        context.check_hostname = False
        context.verify_mode = ssl.CERT_NONE
    elif configuration.ssl_ca_cert:
        context.load_verify_locations(configuration.ssl_ca_cert)
    else:
        context.load_default_certs()
    if configuration.cert_file:
        context.load_cert_chain(configuration.cert_file, configuration.key_file)
