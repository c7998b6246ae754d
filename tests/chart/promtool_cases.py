"""The alerts and the dashboard's queries, judged by Prometheus. `make test-alerts` runs these."""

import json
import subprocess

import pytest
import yaml

WEBHOOK = 'namespace="guard",job="upgradegate-webhook"'
RECONCILE = 'namespace="guard",job="upgradegate-reconcile"'
ERRORS = f'upgradegate_decisions_total{{{WEBHOOK},rule="deployment",outcome="error"}}'
OVERRIDES = f'upgradegate_overrides_total{{{WEBHOOK},rule="deployment"}}'
WEB = {"gate": "deployment", "kind": "Deployment", "object_namespace": "shop", "object": "web"}
WEB_LABELS = ",".join(f'{key}="{value}"' for key, value in WEB.items())
HOLD_AGE = f"upgradegate_hold_age_seconds{{{RECONCILE},{WEB_LABELS}}}"


def age(state):
    return f'upgradegate_rollout_age_seconds{{{RECONCILE},{WEB_LABELS},state="{state}"}}'


def counter_cases(alert, series):
    rule = {"rule": "deployment"}
    return [
        (alert, {series: "0x30 1x40"}, {29: None, 33: rule, 50: None}),
        # A new pod counted one before its first scrape.
        (alert, {series: "_x30 1x40"}, {29: None, 33: rule, 50: None}),
        # Scrapes failed for a while, and nothing was counted meanwhile.
        (alert, {series: "1x20 _x30 1x20"}, {55: None}),
    ]


# Each has the series, with a value a minute, and the alert's labels at some minutes.
CASES = [
    *counter_cases("UpgradegateRuleFailing", ERRORS),
    *counter_cases("UpgradegateOverridden", OVERRIDES),
    (
        "UpgradegateRolloutStuck",
        {age("RollingOut"): "0+60x12 stale", age("Retrying"): "_x13 780+60x10 stale"},
        {10: None, 17: WEB, 26: None},
    ),
    ("UpgradegateRolloutStuck", {HOLD_AGE: "0+60x20"}, {19: None}),
    (
        "UpgradegateHoldOld",
        {HOLD_AGE: "0+60x20 stale"},
        {10: None, 17: {"gate": "deployment", "object_namespace": "shop"}, 23: None},
    ),
    (
        "UpgradegateGroupHalted",
        {f'upgradegate_group_halted{{{RECONCILE},group="apps"}}': "0x5 1x15 0x5"},
        {12: None, 18: {"group": "apps"}, 24: None},
    ),
    (
        "UpgradegateSurveyFailing",
        {f'upgradegate_survey_success{{{RECONCILE},gate="deployment"}}': "1x5 0x40 1x5"},
        {30: None, 40: {"gate": "deployment"}, 50: None},
    ),
    ("UpgradegateWebhookDown", {f"up{{{WEBHOOK}}}": "1x5 0x10"}, {8: None, 12: {}}),
]


@pytest.fixture
def objects(render):
    return render(
        "--set=monitoring.alerts=true,monitoring.dashboard=true,monitoring.stuckAfterSeconds=600"
    )


def promtool(folder, command, content):
    (folder / "input.yaml").write_text(yaml.safe_dump(content))
    words = ["promtool", command, "rules", "input.yaml"]
    result = subprocess.run(words, cwd=folder, capture_output=True, text=True)
    assert result.returncode == 0, result.stdout + result.stderr


def test_the_alerts_fire_and_end(objects, tmp_path):
    rules = objects["PrometheusRule/upgradegate-alerts"]["spec"]
    promtool(tmp_path, "check", rules)
    for rule in rules["groups"][0]["rules"]:
        del rule["labels"], rule["annotations"]
    (tmp_path / "rules.yaml").write_text(yaml.safe_dump(rules))
    tests = [
        {
            "interval": "1m",
            "input_series": [{"series": name, "values": text} for name, text in series.items()],
            "alert_rule_test": [
                {
                    "alertname": alert,
                    "eval_time": f"{minute}m",
                    "exp_alerts": [] if labels is None else [{"exp_labels": labels}],
                }
                for minute, labels in expected.items()
            ],
        }
        for alert, series, expected in CASES
    ]
    promtool(tmp_path, "test", {"rule_files": ["rules.yaml"], "tests": tests})


def test_the_dashboards_queries_parse(objects, tmp_path):
    [text] = objects["ConfigMap/upgradegate-dashboard"]["data"].values()
    panels = json.loads(text.replace("$__rate_interval", "5m").replace("$__range", "1d"))["panels"]
    rules = [
        {"record": f"panel_{each['id']}", "expr": each["targets"][0]["expr"]} for each in panels
    ]
    promtool(tmp_path, "check", {"groups": [{"name": "panels", "rules": rules}]})
