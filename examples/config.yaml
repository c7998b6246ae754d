# The config of `upgradegate serve` and `upgradegate reconcile`. The chart writes its own.
# It is read once, and a mistake stops start-up with the line and the cause. Paths are relative to
# this file. Gate, Functions, Overlay and Group documents may follow, after `---`.
#
# It also takes the settings in docs/rules.md. The values that are set here are the defaults.
apiVersion: upgradegate/v1
kind: Config

# Files or folders of gates, functions, overlays and groups.
include: []
# The time for all of one request's lookups. Keep it below the webhook's timeout.
lookupTimeoutSeconds: 3
# Whether denials, overrides and holds leave an Event on the object.
recordEvents: true
# Whether `reconcile` has Flux and Argo CD try again after a refusal made them give up.
resumeDeployers: true
# Gates whose held objects `reconcile` releases, though no group holds them any more.
drainHolds: []

server:
  # How long to go on serving after SIGTERM.
  shutdownDelaySeconds: 5
  # How long to keep an idle connection. Keep it above the apiserver's 90.
  idleTimeoutSeconds: 120
  # The time for a handshake, or for a request and its answer.
  requestTimeoutSeconds: 30
  # To require a client certificate: its CAs, and the common names that it may have.
  # clientCaFile: client-ca.crt
  # clientNames: [kube-apiserver]

# Where replicas record the writes that they have admitted. The server must be allowed to get, create
# and update Leases there. All replicas need the same namespace, or simultaneous writes can all pass.
# A Freeze in that namespace covers the whole cluster. Without `leases`, it is the namespace of the
# pod, or of the kubeconfig's context.
# leases:
#   namespace: upgradegate
#   name: upgradegate  # The prefix of the Leases' names.
#   claimSeconds: 35  # How long a claim lasts. The apiserver gives up on a write after 34.

# Makes `reconcile --bind` export the rollout gauges, with this pause between surveys.
# surveySeconds: 60

# Makes `reconcile` manage the certificate. The keys of the chart's `tls.selfManaged` fit here too.
# certificates:
#   namespace: upgradegate
#   secret: upgradegate-tls
#   hosts: [upgradegate-webhook.upgradegate.svc]
#   webhookConfigurations: [upgradegate]  # Both the validating and the mutating one.
