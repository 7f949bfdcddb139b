package pulumi

import (
	"slices"
	"strings"
)

// Change says what Pulumi does when a field's value changes.
type Change struct {
	// Replaces means that the object is replaced. Otherwise the server refuses
	// the update, and the field belongs in replaceOnChanges.
	Replaces bool
	// Unless names the provider's setting that updates it in place instead, if the object is not immutable.
	Unless string
}

// changes lists, by group and kind, the fields under a common prefix that cannot be updated.
var changes = []struct {
	kinds, prefix, fields string
	Change
}{
	{"/ConfigMap", "", "binaryData data", Change{true, "enableConfigMapMutable"}},
	{"/Secret", "", "data stringData", Change{true, "enableSecretMutable"}},
	{"/Secret", "", "type", Change{Replaces: true}},
	{"apps/DaemonSet apps/Deployment", "spec", "selector", Change{Replaces: true}},
	{"apps/StatefulSet", "spec", "podManagementPolicy revisionHistoryLimit selector serviceName volumeClaimTemplates", Change{Replaces: true}},
	{"batch/Job", "spec", "completions parallelism selector template", Change{Replaces: true}},
	{"/Service", "spec", "clusterIP", Change{Replaces: true}},
	{"/PersistentVolumeClaim", "spec", "accessModes selector storageClassName volumeName", Change{Replaces: true}},
	{"/PersistentVolume", "spec", `awsElasticBlockStore azureDisk azureFile cephfs cinder csi fc flexVolume flocker gcePersistentDisk glusterfs
		hostPath iscsi local nfs photonPersistentDisk portworxVolume quobyte rbd scaleIO storageos vsphereVolume`, Change{Replaces: true}},
	{"storage.k8s.io/StorageClass", "", "parameters provisioner", Change{Replaces: true}},
	{"rbac.authorization.k8s.io/ClusterRoleBinding rbac.authorization.k8s.io/RoleBinding", "", "roleRef", Change{Replaces: true}},
	{"/ResourceQuota", "spec", "scopes", Change{Replaces: true}},
	{"/Pod", "spec", `affinity automountServiceAccountToken dnsConfig dnsPolicy enableServiceLinks hostAliases hostIPC hostNetwork hostPID
		hostname imagePullSecrets nodeName nodeSelector overhead preemptionPolicy priority priorityClassName readinessGates restartPolicy
		runtimeClassName schedulerName securityContext serviceAccount serviceAccountName shareProcessNamespace subdomain
		terminationGracePeriodSeconds volumes`, Change{Replaces: true}},
	{"/Pod", "spec containers", containerFields, Change{Replaces: true}},
	{"/Pod", "spec initContainers", containerFields, Change{Replaces: true}},

	{"storage.k8s.io/StorageClass", "", "reclaimPolicy volumeBindingMode", Change{}},
	{"scheduling.k8s.io/PriorityClass", "", "value", Change{}},
	{"node.k8s.io/RuntimeClass", "", "handler", Change{}},
	{"networking.k8s.io/IngressClass", "spec", "controller", Change{}},
	{"/PersistentVolumeClaim", "spec", "volumeMode", Change{}},
}

const containerFields = `args command env image imagePullPolicy lifecycle livenessProbe ports readinessProbe resources securityContext
	stdin stdinOnce terminationMessagePath terminationMessagePolicy tty volumeDevices volumeMounts workingDir`

// OnChange says what changing a field does, if that is more than an update. The
// keys lead from the object's root to the field or below it, without list indexes.
func (r *Resource) OnChange(keys ...string) (Change, bool) {
	if r.Object == nil || len(keys) == 0 {
		return Change{}, false
	}
	if len(keys) == 2 && keys[0] == "metadata" && (keys[1] == "name" || keys[1] == "namespace") {
		return Change{Replaces: true}, true
	}
	for _, row := range changes {
		prefix := strings.Fields(row.prefix)
		if r.Patch || len(keys) <= len(prefix) || !slices.Equal(keys[:len(prefix)], prefix) || !slices.Contains(strings.Fields(row.fields), keys[len(prefix)]) {
			continue
		}
		for name := range strings.FieldsSeq(row.kinds) {
			if group, kind, _ := strings.Cut(name, "/"); !r.is(group, kind) {
				continue
			}
			if r.Inputs.Get("immutable").True() {
				return Change{Replaces: row.Replaces}, true
			}
			return row.Change, row.Unless == "" || r.providerSetting(row.Unless) != on
		}
	}
	return Change{}, false
}
