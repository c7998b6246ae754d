PYTHON ?= python3
KUBE_VERSION ?= 1.34.3

BIN := .venv/bin
INSTALL := $(BIN)/python -m pip install --quiet --disable-pip-version-check
# Each worker starts a control plane. With no bytecode, each command that a test runs would compile.
PYTEST := PYTHONDONTWRITEBYTECODE= $(BIN)/pytest --numprocesses=auto --maxprocesses=4

# With micromamba, fetch the deployers, and the control plane unless the caller has its binaries.
ifneq ($(shell command -v micromamba),)
DEPLOYERS := .tools/deployers/bin/flux
ifeq ($(KUBEBUILDER_ASSETS),)
export KUBEBUILDER_ASSETS := $(CURDIR)/.tools/$(KUBE_VERSION)/bin
CONTROL_PLANE := .tools/$(KUBE_VERSION)/bin/kube-apiserver
endif
endif

.PHONY: run install test test-quick test-alerts e2e lint bench chart kube-release

run: .venv/installed
	@echo "From another terminal, in this folder, ask for an upgrade during a rollout:"
	@echo
	@echo "  curl --cacert certs/ca.crt -H 'Content-Type: application/json' --data-binary @examples/reviews/overlapping-upgrade.json https://127.0.0.1:8443/validate"
	@echo
	@exec $(BIN)/upgradegate serve

install: .venv/installed

test: .venv/installed-dev $(CONTROL_PLANE) $(DEPLOYERS)
	$(PYTEST) $(PYTEST_FLAGS)

# The chart's tests use the helm that comes with the control plane.
test-quick: .venv/installed-dev $(CONTROL_PLANE) $(DEPLOYERS)
	$(PYTEST) -m "not cluster and not slow" $(PYTEST_FLAGS)

test-alerts: .venv/installed-dev $(CONTROL_PLANE)
	$(BIN)/pytest tests/chart/promtool_cases.py

# On the cluster in KUBECONFIG, which must have the image. See CONTRIBUTING.md.
e2e: .venv/installed-dev $(DEPLOYERS)
	@test -n "$$KUBECONFIG" || { echo "Set KUBECONFIG to a cluster that you can throw away." >&2; exit 1; }
	$(BIN)/pytest tests/e2e --durations=0 --durations-min=10 $(PYTEST_FLAGS)

lint: .venv/installed-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

bench: .venv/installed-dev $(CONTROL_PLANE)
	$(BIN)/python -m tests.bench $(BENCH)

chart: .venv/installed $(CONTROL_PLANE)
	$(BIN)/python -m tools.chart_files

kube-release: .venv/installed
	@test -n "$(SWAGGER)" || { echo "Set SWAGGER to the path or URL of the release's swagger.json." >&2; exit 1; }
	$(BIN)/python -m tools.kube_release "$(SWAGGER)"

# The editable install holds a copy of schemas/, so a change there installs again.
.venv/installed: pyproject.toml requirements.txt $(shell find schemas)
	test -x $(BIN)/python || $(PYTHON) -m venv .venv
	$(INSTALL) --requirement requirements.txt --editable .
	$(BIN)/python -m compileall -q webhook
	@touch $@

.venv/installed-dev: requirements-dev.txt | .venv/installed
	$(INSTALL) --requirement requirements-dev.txt
	@touch $@

.tools/%/bin/kube-apiserver:
	micromamba create --quiet --yes --prefix "$(CURDIR)/.tools/$*" --channel conda-forge \
		kubernetes-server=$* kubernetes-client=$* kubernetes-helm=4 etcd

# A prefix of their own, because Helm 3 and Helm 4 are one package.
.tools/deployers/bin/flux:
	micromamba create --quiet --yes --prefix "$(CURDIR)/.tools/deployers" --channel conda-forge \
		flux=2.8.8 kubernetes-helm=3.19
