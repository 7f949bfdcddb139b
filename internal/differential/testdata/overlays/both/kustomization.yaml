resources:
  - ../dev
  - ../prod
vars:
  - name: LIVE
    objref:
      apiVersion: v1
      kind: Service
      name: web-live
commonAnnotations:
  live: $(LIVE)
