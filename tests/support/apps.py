"""Deployments under the real controller, and the users who write to them.

No kubelet runs, so a rollout with no replicas is complete at once, and any other never ends.
"""

import re
from collections import Counter
from contextlib import contextmanager
from itertools import count

import yaml

from tests.gates.situations.model import OVERRIDE
from tests.support.gated import must
from tests.support.waiting import eventually
from tests.support.webhook import Webhook, register

LABEL = "upgradegate/gate"
_names = (f"app-{number}" for number in count())


def with_users(plane, namespaces, roles_by_user):
    """Start the controllers, and make the namespaces and a service account for each user."""
    plane.start_controller_manager(
        "deployment", "replicaset", "clusterrole-aggregation", "serviceaccount"
    )
    for name in namespaces:
        must(plane.request("POST", "/api/v1/namespaces", {"metadata": {"name": name}}))
    plane.tokens = {"admin": plane.token}
    for account, roles in roles_by_user.items():
        namespace, _, user = account.rpartition("/")
        namespace = namespace or "default"
        accounts = f"/api/v1/namespaces/{namespace}/serviceaccounts"
        must(plane.request("POST", accounts, {"metadata": {"name": user}}))
        issued = must(plane.request("POST", f"{accounts}/{user}/token", {"spec": {}}))
        plane.tokens[user] = issued["status"]["token"]
        for role in roles:
            grant(plane, user, role, namespace)
    return plane


def grant(plane, user, role, namespace="default"):
    binding = {
        "metadata": {"name": f"{user}-{role}"},
        "roleRef": {"kind": "ClusterRole", "name": role},
        "subjects": [{"kind": "ServiceAccount", "name": user, "namespace": namespace}],
    }
    must(plane.request("POST", "/apis/rbac.authorization.k8s.io/v1/clusterrolebindings", binding))


@contextmanager
def gating(plane, folder, settings):
    """The webhook and the chart, each with `settings`."""
    config = {"lookupTimeoutSeconds": 25, **settings}
    with Webhook(folder, config=config, kubeconfig=plane.kubeconfig) as webhook:
        install(plane, webhook, settings)
        yield webhook


def install(plane, webhook, settings):
    values = webhook.folder / "values.yaml"
    values.write_text(yaml.safe_dump({**settings, "webhook": {"timeoutSeconds": 30}}))
    register(plane, webhook, f"--values={values}")


def image(version):
    return {"spec": {"template": {"spec": {"containers": [{"name": "c", "image": version}]}}}}


def override(value):
    return {"metadata": {"annotations": {OVERRIDE: value}}}


def offered(denial):
    return re.search(rf"{OVERRIDE}=(\S+)$", denial.strip())[1]


class App:
    """A Deployment that is complete at v1."""

    def __init__(self, plane, namespace="default", labelled=True):
        self.plane, self.namespace, self.name = plane, namespace, next(_names)
        self.collection = f"/apis/apps/v1/namespaces/{namespace}/deployments"
        self.path = f"{self.collection}/{self.name}"
        own = {"app": self.name}
        template = {"metadata": {"labels": own}, **image("v1")["spec"]["template"]}
        self.source = {
            "metadata": {"name": self.name, "labels": {LABEL: "enabled"} if labelled else {}},
            "spec": {"replicas": 0, "selector": {"matchLabels": own}, "template": template},
        }
        # Never unavailable, so the gate takes only the template before for the installed one.
        self.source["spec"]["strategy"] = {"rollingUpdate": {"maxUnavailable": "100%"}}
        must(plane.request("POST", self.collection, self.source))
        self.settle()

    def write(self, *changes, user="editor"):
        change = {key: part for each in changes for key, part in each.items()}
        reply = self.plane.request("PATCH", self.path, change, token=self.plane.tokens[user])
        self.settle()
        return reply

    def rolling_out(self):
        must(self.write({"spec": {"replicas": 1, **image("stuck")["spec"]}}, user="admin"))
        return self

    def rollout(self, *arguments, user="editor"):
        return self.kubectl("rollout", *arguments, user=user)

    def kubectl(self, verb, *arguments, user="editor"):
        """Run `kubectl VERB [SUBCOMMAND] deployment/NAME ...`."""
        words = (verb, *arguments)
        at = 2 if verb in ("rollout", "set") else 1
        account = f"--as=system:serviceaccount:default:{user}"
        command = (*words[:at], f"deployment/{self.name}", *words[at:], account)
        result = self.plane.kubectl(*command, f"--namespace={self.namespace}", check=False)
        self.settle()
        return result

    def stored(self):
        return must(self.plane.request("GET", self.path))

    def settle(self):
        def is_observed():
            stored = self.stored()
            return stored["status"].get("observedGeneration") == stored["metadata"]["generation"]

        eventually(is_observed)


def calls(plane, ending=".validate.upgradegate"):
    """How often the apiserver has called each entry that has this ending, named without it."""
    text = plane.request("GET", "/metrics").body.decode()
    entry = f'name="([^"]+){re.escape(ending)}"'
    pattern = rf"^apiserver_admission_webhook_request_total\{{.*{entry}.*\}} (\d+)$"
    total = Counter()
    for name, number in re.findall(pattern, text, re.MULTILINE):
        total[name] += int(number)
    return total
