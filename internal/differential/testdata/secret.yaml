apiVersion: v1
kind: Secret
metadata: {name: web}
data: {token: dGV4dA==}
stringData: {user: web}
---
apiVersion: v1
kind: Secret
metadata: {name: web}
type: kubernetes.io/tls
data: {tls.crt: dGV4dA==}
stringData: {tls.key: text}
---
apiVersion: v1
kind: Secret
metadata: {name: web}
type: kubernetes.io/dockerconfigjson
data: {.dockerconfigjson: e30=}
---
apiVersion: v1
kind: Secret
metadata: {name: web}
type: kubernetes.io/dockercfg
stringData: {.dockercfg: "{}"}
---
apiVersion: v1
kind: Secret
metadata: {name: web}
type: kubernetes.io/basic-auth
stringData: {username: web}
---
apiVersion: v1
kind: Secret
metadata: {name: web}
type: kubernetes.io/ssh-auth
data: {ssh-privatekey: dGV4dA==}
---
apiVersion: v1
kind: Secret
metadata: {name: web, annotations: {kubernetes.io/service-account.name: web}}
type: kubernetes.io/service-account-token
