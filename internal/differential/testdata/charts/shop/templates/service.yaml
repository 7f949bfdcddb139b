apiVersion: v1
kind: Service
metadata:
  name: {{ include "shop.name" . }}
spec:
  type: {{ .Values.service.type }}
  selector:
    {{- include "shop.selector" . | nindent 4 }}
  ports:
    - port: {{ .Values.service.port }}
      targetPort: http
---
apiVersion: v1
kind: Secret
metadata:
  name: {{ include "shop.name" . }}
data:
  key: {{ randAlphaNum 8 | b64enc | quote | trimAll "\"" | b64dec | b64enc }}
