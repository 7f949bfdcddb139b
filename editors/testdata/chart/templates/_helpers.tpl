{{- define "tool.name" }}{{ .Values.release }}-tool{{ end }}
