apiVersion: v1
kind: Service
metadata:
  name: {{ .Release.Name }}-{{ .Chart.Name }}
  namespace: {{ .Release.Namespace }}
  labels:
    team: {{ .Values.global.team }}
spec:
  ports:
    - port: {{ .Values.port }}
