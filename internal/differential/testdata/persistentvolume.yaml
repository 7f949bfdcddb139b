apiVersion: v1
kind: PersistentVolume
metadata: {name: web}
spec:
  capacity: {storage: 1Gi}
  accessModes: [ReadWriteOnce]
  csi:
    driver: disk.example.com
    volumeHandle: vol-1
    controllerPublishSecretRef: {name: keys, namespace: storage}
    nodeStageSecretRef: {name: keys, namespace: storage}
    nodeExpandSecretRef: {name: keys, namespace: storage}
  storageClassName: fast
  volumeAttributesClassName: gold
  volumeMode: Block
  claimRef: {name: web, namespace: default}
---
apiVersion: v1
kind: PersistentVolume
metadata: {name: web}
spec:
  capacity: {storage: 1Gi}
  accessModes: [ReadWriteOnce]
  local: {path: /mnt/disk}
  nodeAffinity:
    required:
      nodeSelectorTerms:
        - matchExpressions: [{key: kubernetes.io/hostname, operator: In, values: [node-1]}]
          matchFields: [{key: metadata.name, operator: In, values: [node-1]}]
---
apiVersion: v1
kind: PersistentVolume
metadata: {name: web}
spec:
  capacity: {storage: 1Gi}
  accessModes: [ReadWriteOnce]
  hostPath: {path: /data, type: Directory}
  persistentVolumeReclaimPolicy: Recycle
---
apiVersion: v1
kind: PersistentVolume
metadata: {name: web}
spec:
  capacity: {storage: 1Gi}
  accessModes: [ReadWriteOnce]
  nfs: {server: nfs.example.com, path: /exports}
  mountOptions: [hard]
---
apiVersion: v1
kind: PersistentVolume
metadata: {name: web}
spec:
  capacity: {storage: 1Gi}
  accessModes: [ReadWriteOnce]
  iscsi:
    targetPortal: "192.0.2.1:3260"
    iqn: "iqn.2001-04.com.example:disk"
    initiatorName: eui.0123456789ABCDEF
    lun: 1
    chapAuthSession: true
    secretRef: {name: keys, namespace: storage}
---
apiVersion: v1
kind: PersistentVolume
metadata: {name: web}
spec:
  capacity: {storage: 1Gi}
  accessModes: [ReadWriteOnce]
  fc: {targetWWNs: [50060e801049cfd1], lun: 0}
---
apiVersion: v1
kind: PersistentVolume
metadata: {name: web}
spec:
  capacity: {storage: 1Gi}
  accessModes: [ReadWriteOnce]
  awsElasticBlockStore: {volumeID: vol-1, partition: 1}
---
apiVersion: v1
kind: PersistentVolume
metadata: {name: web}
spec:
  capacity: {storage: 1Gi}
  accessModes: [ReadWriteOnce]
  gcePersistentDisk: {pdName: disk, partition: 1}
---
apiVersion: v1
kind: PersistentVolume
metadata: {name: web}
spec:
  capacity: {storage: 1Gi}
  accessModes: [ReadWriteOnce]
  azureDisk: {diskName: disk, diskURI: /subscriptions/a/disk, kind: Managed, cachingMode: None}
---
apiVersion: v1
kind: PersistentVolume
metadata: {name: web}
spec:
  capacity: {storage: 1Gi}
  accessModes: [ReadWriteOnce]
  azureFile: {secretName: keys, shareName: share, secretNamespace: storage}
---
apiVersion: v1
kind: PersistentVolume
metadata: {name: web}
spec:
  capacity: {storage: 1Gi}
  accessModes: [ReadWriteOnce]
  cinder: {volumeID: vol-1, secretRef: {name: keys, namespace: storage}}
---
apiVersion: v1
kind: PersistentVolume
metadata: {name: web}
spec:
  capacity: {storage: 1Gi}
  accessModes: [ReadWriteOnce]
  cephfs: {monitors: ["192.0.2.1:6789"]}
---
apiVersion: v1
kind: PersistentVolume
metadata: {name: web}
spec:
  capacity: {storage: 1Gi}
  accessModes: [ReadWriteOnce]
  rbd: {monitors: ["192.0.2.1:6789"], image: disk}
---
apiVersion: v1
kind: PersistentVolume
metadata: {name: web}
spec:
  capacity: {storage: 1Gi}
  accessModes: [ReadWriteOnce]
  glusterfs: {endpoints: gluster, path: disk, endpointsNamespace: storage}
---
apiVersion: v1
kind: PersistentVolume
metadata: {name: web}
spec:
  capacity: {storage: 1Gi}
  accessModes: [ReadWriteOnce]
  flexVolume: {driver: example.com/disk, options: {size: large}}
---
apiVersion: v1
kind: PersistentVolume
metadata: {name: web}
spec:
  capacity: {storage: 1Gi}
  accessModes: [ReadWriteOnce]
  flocker: {datasetName: disk}
---
apiVersion: v1
kind: PersistentVolume
metadata: {name: web}
spec:
  capacity: {storage: 1Gi}
  accessModes: [ReadWriteOnce]
  quobyte: {registry: "192.0.2.1:7861", volume: disk}
---
apiVersion: v1
kind: PersistentVolume
metadata: {name: web}
spec:
  capacity: {storage: 1Gi}
  accessModes: [ReadWriteOnce]
  scaleIO: {gateway: "https://example.com", system: main, volumeName: disk, secretRef: {name: keys, namespace: storage}}
---
apiVersion: v1
kind: PersistentVolume
metadata: {name: web}
spec:
  capacity: {storage: 1Gi}
  accessModes: [ReadWriteOnce]
  storageos: {volumeName: disk, volumeNamespace: storage, secretRef: {name: keys, namespace: storage}}
---
apiVersion: v1
kind: PersistentVolume
metadata: {name: web}
spec:
  capacity: {storage: 1Gi}
  accessModes: [ReadWriteOnce]
  vsphereVolume: {volumePath: disk.vmdk}
---
apiVersion: v1
kind: PersistentVolume
metadata: {name: web}
spec:
  capacity: {storage: 1Gi}
  accessModes: [ReadWriteOnce]
  portworxVolume: {volumeID: vol-1}
---
apiVersion: v1
kind: PersistentVolume
metadata: {name: web}
spec:
  capacity: {storage: 1Gi}
  accessModes: [ReadWriteOnce]
  photonPersistentDisk: {pdID: disk}
