apiVersion: v1
kind: ConfigMap
metadata:
  name: {{ .Release.Name }}
data:
  home: {{ .Release.Namespace }}
  {{- toYaml .Values | nindent 2 }}
