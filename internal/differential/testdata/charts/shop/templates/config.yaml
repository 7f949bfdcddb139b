apiVersion: v1
kind: ConfigMap
metadata:
  name: {{ include "shop.name" . }}
data:
  {{- (.Files.Glob "*.txt").AsConfig | nindent 2 }}
  modern: {{ semverCompare ">=1.25-0" .Capabilities.KubeVersion.Version | quote }}
