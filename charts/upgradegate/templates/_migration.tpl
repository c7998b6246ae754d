{{/* What the webhook entries and the RBAC for migrated revisions have in common. */}}
{{- define "upgradegate.migration" -}}
group: olm.operatorframework.io
label: olm.operatorframework.io/migrated-from-helm
resources: [clusterextensionrevisions, clusterobjectsets]
statusResources: [clusterextensionrevisions/status, clusterobjectsets/status]
{{- end -}}
