apiVersion: v1
kind: Pod
metadata: {name: web}
spec:
  initContainers:
    - {name: setup, image: "setup:1", command: [sh, -c, "true"]}
  containers:
    - name: web
      image: web:1
      ports: [{name: http, containerPort: 8080, protocol: TCP}]
      env:
        - {name: MODE, value: live}
        - {name: POD, valueFrom: {fieldRef: {fieldPath: metadata.name}}}
        - {name: TOKEN, valueFrom: {secretKeyRef: {name: web, key: token}}}
      envFrom: [{configMapRef: {name: web}}]
      resources: {requests: {cpu: 100m, memory: 64Mi}, limits: {memory: 128Mi}}
      readinessProbe: {httpGet: {path: /ready, port: http}, periodSeconds: 5}
      volumeMounts: [{name: settings, mountPath: /etc/web}]
      securityContext: {runAsUser: 1000, allowPrivilegeEscalation: false}
  volumes:
    - {name: settings, configMap: {name: web, items: [{key: app.yaml, path: app.yaml}]}}
    - {name: scratch, emptyDir: {}}
  tolerations: [{key: spot, operator: Exists, effect: NoSchedule}]
---
apiVersion: v1
kind: Pod
metadata:
  name: actions
  namespace: default
  labels: {app: web, example.com/tier: front}
  annotations: {example.com/note: any text, controller.kubernetes.io/pod-deletion-cost: "-10"}
  finalizers: [example.com/cleanup, orphan]
  ownerReferences:
    - {apiVersion: apps/v1, kind: ReplicaSet, name: web, uid: 6f1c, controller: true}
    - {apiVersion: v1, kind: ConfigMap, name: web, uid: 9b2e}
spec:
  terminationGracePeriodSeconds: 20
  activeDeadlineSeconds: 600
  restartPolicy: OnFailure
  initContainers:
    - name: proxy
      image: proxy:1
      restartPolicy: Always
      ports: [{name: proxy, containerPort: 15000, hostPort: 15000}]
      startupProbe: {tcpSocket: {port: proxy}, failureThreshold: 30, terminationGracePeriodSeconds: 5}
  containers:
    - name: web
      image: web:1
      imagePullPolicy: IfNotPresent
      ports: [{name: http, containerPort: 8080, hostPort: 80, hostIP: 127.0.0.1}, {containerPort: 53, hostPort: 53, protocol: UDP}]
      livenessProbe: {httpGet: {port: 8080, scheme: HTTPS, httpHeaders: [{name: X-Probe, value: live}]}, successThreshold: 1}
      readinessProbe: {grpc: {port: 9090}, successThreshold: 2}
      lifecycle: {postStart: {exec: {command: [warm]}}, preStop: {httpGet: {port: http}}}
      resizePolicy: [{resourceName: cpu, restartPolicy: NotRequired}, {resourceName: memory, restartPolicy: RestartContainer}]
      env:
        - {name: APP, valueFrom: {fieldRef: {apiVersion: v1, fieldPath: "metadata.labels['app']"}}}
        - {name: NODE, valueFrom: {fieldRef: {fieldPath: spec.nodeName}}}
        - {name: CPU, valueFrom: {resourceFieldRef: {resource: limits.cpu, divisor: 1m}}}
        - {name: LEVEL, valueFrom: {configMapKeyRef: {name: web, key: level}}}
      envFrom: [{prefix: DB_, secretRef: {name: db}}]
---
apiVersion: v1
kind: Pod
metadata: {name: resources}
spec:
  resources: {requests: {cpu: "2", memory: 1Gi}, limits: {cpu: "4", memory: 2Gi, hugepages-2Mi: 8Mi}}
  resourceClaims: [{name: gpu, resourceClaimTemplateName: one-gpu}, {name: link, resourceClaimName: link}]
  initContainers:
    - {name: proxy, image: "proxy:1", restartPolicy: Always, resources: {limits: {cpu: 500m}}}
    - {name: setup, image: "setup:1", resources: {requests: {cpu: "1", memory: 1Gi}}}
  containers:
    - name: train
      image: train:1
      resources:
        requests: {cpu: "1", memory: 512Mi, ephemeral-storage: 1Gi, nvidia.com/gpu: 1}
        limits: {cpu: "2", memory: 1Gi, hugepages-2Mi: 4Mi, nvidia.com/gpu: 1}
        claims: [{name: gpu, request: first}, {name: link}]
---
apiVersion: v1
kind: Pod
metadata: {name: scheduling, labels: {app: web, revision: "7", tenant: shop}}
spec:
  containers: [{name: web, image: "web:1"}]
  nodeSelector: {kubernetes.io/os: linux}
  schedulingGates: [{name: example.com/quota}]
  readinessGates: [{conditionType: example.com/healthy}]
  tolerations:
    - {key: dedicated, operator: Equal, value: web, effect: NoExecute, tolerationSeconds: 60}
    - {operator: Exists}
  affinity:
    nodeAffinity:
      requiredDuringSchedulingIgnoredDuringExecution:
        nodeSelectorTerms:
          - matchExpressions: [{key: disk, operator: In, values: [ssd, nvme]}, {key: cores, operator: Gt, values: ["8"]}]
            matchFields: [{key: metadata.name, operator: NotIn, values: [node-1]}]
      preferredDuringSchedulingIgnoredDuringExecution:
        - {weight: 100, preference: {matchExpressions: [{key: spot, operator: DoesNotExist}]}}
    podAffinity:
      requiredDuringSchedulingIgnoredDuringExecution:
        - topologyKey: topology.kubernetes.io/zone
          labelSelector: {matchLabels: {app: cache}}
          namespaces: [shop]
          matchLabelKeys: [revision]
          mismatchLabelKeys: [tenant]
    podAntiAffinity:
      preferredDuringSchedulingIgnoredDuringExecution:
        - weight: 1
          podAffinityTerm:
            topologyKey: kubernetes.io/hostname
            labelSelector: {matchExpressions: [{key: app, operator: In, values: [web]}]}
            namespaceSelector: {matchLabels: {team: shop}}
  topologySpreadConstraints:
    - {maxSkew: 1, minDomains: 3, topologyKey: zone, whenUnsatisfiable: DoNotSchedule, labelSelector: {matchLabels: {app: web}}, matchLabelKeys: [revision]}
    - {maxSkew: 2, topologyKey: zone, whenUnsatisfiable: ScheduleAnyway, labelSelector: {}, nodeTaintsPolicy: Honor}
---
apiVersion: v1
kind: Pod
metadata:
  name: security
  annotations:
    seccomp.security.alpha.kubernetes.io/pod: runtime/default
    container.seccomp.security.alpha.kubernetes.io/web: localhost/profiles/web.json
    container.apparmor.security.beta.kubernetes.io/web: localhost/web
spec:
  os: {name: linux}
  hostUsers: false
  shareProcessNamespace: true
  serviceAccountName: web
  securityContext:
    runAsUser: 1000
    fsGroup: 2000
    fsGroupChangePolicy: OnRootMismatch
    supplementalGroups: [3000]
    seLinuxChangePolicy: Recursive
    seccompProfile: {type: RuntimeDefault}
    sysctls: [{name: net.core.somaxconn, value: "1024"}, {name: kernel/shm_rmid_forced, value: "1"}]
  containers:
    - name: web
      image: web:1
      securityContext:
        allowPrivilegeEscalation: false
        privileged: false
        procMount: Unmasked
        capabilities: {add: [NET_BIND_SERVICE], drop: [CAP_SYS_ADMIN]}
        seccompProfile: {type: Localhost, localhostProfile: profiles/web.json}
        appArmorProfile: {type: Localhost, localhostProfile: web}
---
apiVersion: v1
kind: Pod
metadata: {generateName: windows-}
spec:
  os: {name: windows}
  hostNetwork: true
  hostname: agent
  subdomain: agents
  nodeName: node-1.example.com
  securityContext: {windowsOptions: {hostProcess: true, runAsUserName: 'NT AUTHORITY\SYSTEM'}}
  dnsPolicy: None
  dnsConfig: {nameservers: [10.0.0.10, "2001:db8::10"], searches: [shop.svc.cluster.local.], options: [{name: ndots, value: "2"}]}
  hostAliases: [{ip: 10.0.0.5, hostnames: [db, db.example.com]}]
  imagePullSecrets: [{name: registry}]
  containers:
    - name: agent
      image: agent:1
      ports: [{containerPort: 9100}, {containerPort: 9200, hostPort: 9200}]
      securityContext: {windowsOptions: {hostProcess: true, gmsaCredentialSpecName: agent}}
---
apiVersion: v1
kind: Pod
metadata: {name: volumes}
spec:
  serviceAccountName: web
  containers:
    - name: web
      image: web:1
      securityContext: {privileged: true}
      volumeMounts:
        - {name: host, mountPath: /host, mountPropagation: Bidirectional}
        - {name: keys, mountPath: /keys/tls.key, subPath: tls.key, readOnly: true, recursiveReadOnly: IfPossible}
        - {name: scratch, mountPath: /scratch, subPathExpr: $(POD)}
      volumeDevices: [{name: disk, devicePath: /dev/xvda}]
  volumes:
    - {name: host, hostPath: {path: /var/lib, type: Directory}}
    - {name: keys, secret: {secretName: tls, defaultMode: 256, items: [{key: tls.key, path: tls.key, mode: 511}]}}
    - {name: scratch, emptyDir: {medium: Memory, sizeLimit: 1Gi}}
    - {name: disk, persistentVolumeClaim: {claimName: disk}}
    - {name: shared, nfs: {server: nfs.example.com, path: /exports}}
    - {name: vault, csi: {driver: secrets.example.com, nodePublishSecretRef: {name: vault}}}
    - name: cache
      ephemeral:
        volumeClaimTemplate:
          metadata: {labels: {app: web}}
          spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}}
    - name: facts
      downwardAPI:
        items:
          - {path: labels, fieldRef: {fieldPath: metadata.labels}}
          - {path: memory, resourceFieldRef: {containerName: web, resource: limits.memory, divisor: 1Mi}}
    - name: bundle
      projected:
        defaultMode: 420
        sources:
          - serviceAccountToken: {path: token, expirationSeconds: 600}
          - configMap: {name: ca, items: [{key: ca.crt, path: ca.crt}]}
          - secret: {name: tls, items: [{key: tls.crt, path: tls/tls.crt}]}
          - downwardAPI: {items: [{path: namespace, fieldRef: {fieldPath: metadata.namespace}}]}
---
apiVersion: v1
kind: Pod
metadata: {name: plugins}
spec:
  containers: [{name: web, image: "web:1"}]
  volumes:
    - {name: aws, awsElasticBlockStore: {volumeID: vol-1, partition: 1}}
    - {name: gce, gcePersistentDisk: {pdName: disk, partition: 255}}
    - {name: azure, azureDisk: {diskName: disk, diskURI: /subscriptions/1/disks/disk, kind: Managed, cachingMode: None}}
    - {name: files, azureFile: {secretName: azure, shareName: files}}
    - {name: cephfs, cephfs: {monitors: ["10.0.0.1:6789"]}}
    - {name: cinder, cinder: {volumeID: "1", secretRef: {name: cinder}}}
    - {name: fc, fc: {targetWWNs: ["500a0982991b8dc5"], lun: 2}}
    - {name: flex, flexVolume: {driver: example.com/lvm, options: {example.com/size: 1G}}}
    - {name: flocker, flocker: {datasetName: data}}
    - {name: git, gitRepo: {repository: "https://example.com/app.git", directory: app}}
    - {name: gluster, glusterfs: {endpoints: gluster, path: data}}
    - name: iscsi
      iscsi: {targetPortal: "10.0.0.2:3260", iqn: "iqn.2001-04.com.example:disk", lun: 0, initiatorName: eui.0123456789ABCDEF, chapAuthSession: true, secretRef: {name: chap}}
    - {name: photon, photonPersistentDisk: {pdID: "1"}}
    - {name: portworx, portworxVolume: {volumeID: "1"}}
    - {name: quobyte, quobyte: {registry: "a:7861,b:7861", volume: data, tenant: shop}}
    - {name: rbd, rbd: {monitors: ["10.0.0.1:6789"], image: data}}
    - {name: scaleio, scaleIO: {gateway: "https://example.com", system: main, volumeName: data, secretRef: {name: scaleio}}}
    - {name: storageos, storageos: {volumeName: data, volumeNamespace: shop, secretRef: {name: storageos}}}
    - {name: vsphere, vsphereVolume: {volumePath: "[store] data.vmdk"}}
