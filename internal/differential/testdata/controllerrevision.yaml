apiVersion: apps/v1
kind: ControllerRevision
metadata: {name: web}
revision: 1
data: {spec: {}}
