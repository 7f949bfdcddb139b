apiVersion: storage.k8s.io/v1
kind: VolumeAttachment
metadata: {name: web}
spec:
  attacher: disk.example.com
  nodeName: node-1
  source: {persistentVolumeName: disk}
---
apiVersion: storage.k8s.io/v1
kind: VolumeAttachment
metadata: {name: web}
spec:
  attacher: disk.example.com
  nodeName: node-1
  source:
    inlineVolumeSpec: {accessModes: [ReadWriteOnce], csi: {driver: disk.example.com, volumeHandle: vol-1}}
