apiVersion: v1
kind: Pod
metadata:
  name: {{ include "tool.name" . }}
spec:
  containers:
    - name: tool
      resources: {{- toYaml .Values.resources | nindent 8 }}
      image: tool:{{ .Values.release }}
