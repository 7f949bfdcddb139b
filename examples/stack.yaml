# The operator accepts this Stack, and then stalls: the variable never reaches git.
apiVersion: pulumi.com/v1
kind: Stack
metadata:
  name: network
spec:
  serviceAccountName: pulumi
  stack: acme/network/prod
  projectRepo: git@git.example.com:acme/network.git
  branch: main
  gitAuth:
    sshAuth:
      sshPrivateKey:
        type: Secret
        secret: {name: git, key: identity}
  envRefs:
    PULUMI_ACCESS_TOKEN:
      type: Secret
      secret: {name: pulumi, key: token}
    SSH_KNOWN_HOSTS:
      type: Secret
      secret: {name: git, key: known_hosts}
