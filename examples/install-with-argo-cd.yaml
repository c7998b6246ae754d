# Installs upgradegate from your copy of this repository, as no chart is published.
# Client-side apply works too, but keeps a copy of each object in an annotation of at most 256 KiB.
# With every setting the validating configuration takes 170 KB of that, and each custom gate adds to it.
apiVersion: argoproj.io/v1alpha1
kind: Application
metadata: {name: upgradegate, namespace: argocd}
spec:
  project: default
  destination: {server: "https://kubernetes.default.svc", namespace: upgradegate}
  source:
    repoURL: https://example.com/upgradegate.git
    path: charts/upgradegate
    targetRevision: main
    helm:
      valuesObject:
        image: {repository: example.com/upgradegate}
  syncPolicy:
    automated: {selfHeal: true, prune: true}
    syncOptions: [CreateNamespace=true, ServerSideApply=true]
