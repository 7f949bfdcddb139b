package stored

import (
	"strings"
	"sync"
)

// varies marks a default that depends on other fields, or on the cluster.
const varies = "?"

// defaultsByType has what the server fills in, beyond the defaults that its schemas declare.
var defaultsByType = map[string]string{
	"ObjectMeta":      "uid=? creationTimestamp=? generation=? managedFields=?",
	"PodTemplateSpec": "metadata={} spec={}",
	"PodSpec": "dnsPolicy=ClusterFirst restartPolicy=Always schedulerName=default-scheduler " +
		"terminationGracePeriodSeconds=30 securityContext={} serviceAccount=?",
	"Container":             "terminationMessagePath=/dev/termination-log terminationMessagePolicy=File resources={}",
	"ContainerPort":         "protocol=TCP",
	"Probe":                 "timeoutSeconds=1 periodSeconds=10 successThreshold=1 failureThreshold=3",
	"HTTPGetAction":         "path=/ scheme=HTTP",
	"ObjectFieldSelector":   "apiVersion=v1",
	"ResourceFieldSelector": "divisor=0",

	"ConfigMapVolumeSource": "defaultMode=420", "SecretVolumeSource": "defaultMode=420",
	"DownwardAPIVolumeSource": "defaultMode=420", "ProjectedVolumeSource": "defaultMode=420",
	"ServiceAccountTokenProjection": "expirationSeconds=3600", "ImageVolumeSource": "pullPolicy=?",
	"AzureDiskVolumeSource":         "cachingMode=ReadWrite fsType=ext4 readOnly=false kind=Shared",
	"RBDVolumeSource":               "pool=rbd user=admin keyring=/etc/ceph/keyring",
	"RBDPersistentVolumeSource":     "pool=rbd user=admin keyring=/etc/ceph/keyring",
	"ScaleIOVolumeSource":           "storageMode=ThinProvisioned fsType=xfs",
	"ScaleIOPersistentVolumeSource": "storageMode=ThinProvisioned fsType=xfs",
	"ISCSIVolumeSource":             "iscsiInterface=default", "ISCSIPersistentVolumeSource": "iscsiInterface=default",

	"DeploymentSpec":            "replicas=1 revisionHistoryLimit=10 progressDeadlineSeconds=600 strategy={}",
	"DeploymentStrategy":        "type=RollingUpdate rollingUpdate=?",
	"RollingUpdateDeployment":   "maxSurge=25% maxUnavailable=25%",
	"ReplicaSetSpec":            "replicas=1",
	"ReplicationControllerSpec": "replicas=1 selector=?",
	"DaemonSetSpec":             "revisionHistoryLimit=10 updateStrategy={}",
	"DaemonSetUpdateStrategy":   "type=RollingUpdate rollingUpdate=?",
	"RollingUpdateDaemonSet":    "maxSurge=? maxUnavailable=?",
	"StatefulSetSpec": "replicas=1 revisionHistoryLimit=10 podManagementPolicy=OrderedReady updateStrategy={} " +
		"persistentVolumeClaimRetentionPolicy=?",
	"StatefulSetUpdateStrategy": "type=RollingUpdate rollingUpdate=?",
	"JobSpec": "parallelism=1 completions=? backoffLimit=? completionMode=NonIndexed suspend=false " +
		"selector=? manualSelector=false podReplacementPolicy=?",
	"CronJobSpec": "concurrencyPolicy=Allow suspend=false successfulJobsHistoryLimit=3 failedJobsHistoryLimit=1",

	"PodFailurePolicyOnPodConditionsPattern": "status=True",
	"HorizontalPodAutoscalerSpec":            "minReplicas=1 metrics=?",
	"HorizontalPodAutoscalerBehavior":        "scaleUp=? scaleDown=?",

	"ServiceSpec": "type=ClusterIP sessionAffinity=None sessionAffinityConfig=? clusterIP=? clusterIPs=? ipFamilies=? ipFamilyPolicy=? " +
		"internalTrafficPolicy=? externalTrafficPolicy=? allocateLoadBalancerNodePorts=? healthCheckNodePort=?",
	"ServicePort":       "protocol=TCP targetPort=? nodePort=?",
	"IngressSpec":       "ingressClassName=?",
	"NetworkPolicySpec": "policyTypes=? podSelector={}",
	"NetworkPolicyPort": "protocol=TCP",

	"PersistentVolumeClaim":     "metadata={} spec={} status=? apiVersion=? kind=?",
	"PersistentVolumeClaimSpec": "volumeMode=Filesystem resources={}",
	"PersistentVolumeSpec":      "volumeMode=Filesystem persistentVolumeReclaimPolicy=Retain",
	"StorageClass":              "reclaimPolicy=Delete volumeBindingMode=Immediate",
	"CSIDriverSpec": "attachRequired=true volumeLifecycleModes=? podInfoOnMount=false fsGroupPolicy=? " +
		"requiresRepublish=false storageCapacity=false seLinuxMount=?",

	"Secret":         "type=Opaque",
	"RoleRef":        "apiGroup=rbac.authorization.k8s.io",
	"Subject":        "apiGroup=?",
	"PriorityClass":  "preemptionPolicy=PreemptLowerPriority",
	"NamespaceSpec":  "finalizers=?",
	"LimitRangeItem": "default=? defaultRequest=?",
}

// defaults has each by its type and field, as in "Probe.timeoutSeconds".
var defaults = sync.OnceValue(func() map[string]string {
	all := map[string]string{}
	for name, fields := range defaultsByType {
		for field := range strings.FieldsSeq(fields) {
			key, value, _ := strings.Cut(field, "=")
			all[name+"."+key] = value
		}
	}
	return all
})

// keepsZero holds the fields, and the types of numbers and booleans, in which the server tells false, 0 or "" from no value.
var keepsZero = map[string]bool{
	"SecurityContext": true, "PodSecurityContext": true, "WindowsSecurityContextOptions": true, "JobSpec": true, "CronJobSpec": true,
	"CSIDriverSpec": true, "CSIVolumeSource": true, "AzureDiskVolumeSource": true,

	"allocateLoadBalancerNodePorts": true, "allowVolumeExpansion": true, "automountServiceAccountToken": true, "defaultMode": true,
	"enableServiceLinks": true, "hostUsers": true, "immutable": true,
	"minReplicas": true, "mode": true, "optional": true, "partition": true,
	"priority": true, "replicas": true, "revisionHistoryLimit": true, "setHostnameAsFQDN": true, "shareProcessNamespace": true,
	"storageClassName": true, "terminationGracePeriodSeconds": true, "tolerationSeconds": true,
}
