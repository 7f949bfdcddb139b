package update

import (
	"cmp"
	"encoding/base64"
	"maps"
	"strings"

	"pulumi-k8s-lsp/internal/rules"
	"pulumi-k8s-lsp/internal/rules/apiserver/expect"
	"pulumi-k8s-lsp/internal/rules/stored"
)

func always(fields ...string) func(change) { return func(c change) { c.fixed(fields...) } }

// checks are by the name of a built-in kind.
var checks = map[string]func(change){
	"Deployment":               always("spec.selector"),
	"ReplicaSet":               always("spec.selector"),
	"DaemonSet":                always("spec.selector"),
	"StatefulSet":              always("spec.selector", "spec.serviceName", "spec.podManagementPolicy", "spec.volumeClaimTemplates"),
	"RoleBinding":              always("roleRef"),
	"ClusterRoleBinding":       always("roleRef"),
	"StorageClass":             always("provisioner", "parameters", "reclaimPolicy", "volumeBindingMode"),
	"PriorityClass":            always("value", "preemptionPolicy"),
	"RuntimeClass":             always("handler"),
	"IngressClass":             always("spec.controller"),
	"CSIDriver":                always("spec.attachRequired", "spec.volumeLifecycleModes"),
	"EndpointSlice":            always("addressType"),
	"CustomResourceDefinition": always("spec.scope", "spec.names.kind"),
	"Job":                      checkJob,
	"Pod":                      checkPod,
	"Service":                  checkService,
	"PersistentVolumeClaim":    checkClaim,
	"PersistentVolume":         checkVolume,
	"ConfigMap":                checkData,
	"Secret":                   checkData,
}

func checkJob(c change) {
	spec := c.former.Get("spec")
	fields := []string{
		"spec.completionMode", "spec.podFailurePolicy", "spec.backoffLimitPerIndex",
		"spec.managedBy", "spec.successPolicy", "spec.selector",
	}
	// What the server has filled in stays, whatever the default would be now.
	isWritten := !spec.Get("completions").Absent() || !c.Object.Root.At("spec", "completions").Absent()
	if mode, _ := spec.Get("completionMode").StrOr("NonIndexed"); mode == "NonIndexed" && isWritten {
		fields = append(fields, "spec.completions")
	}
	// One that has never started may be told where to run, and with what resources.
	if !spec.Get("suspend").NotTrue() {
		c.ignore([]string{"spec", "template"}, "metadata")
		c.ignore([]string{"spec", "template", "spec"}, "nodeSelector", "tolerations", "affinity", "schedulingGates")
		c.ignoreInContainers([]string{"spec", "template", "spec"}, "resources")
	}
	allowKeptAccount(stored.At(c.after, "spec", "template", "spec"))
	if finding := c.fixed(append(fields, "spec.template")...); finding != nil && !spec.Get("ttlSecondsAfterFinished").Absent() {
		finding.As(rules.Warning).Message += " (unless it has expired by then)"
	}
}

// ignore makes some keys of the mapping at a path unknown, and so unchanged.
func (c change) ignore(path []string, keys ...string) { ignoreIn(stored.At(c.after, path...), keys) }

func (c change) ignoreInContainers(pod []string, keys ...string) {
	for _, container := range stored.Containers(stored.At(c.after, pod...)) {
		ignoreIn(container, keys)
	}
}

func ignoreIn(value any, keys []string) {
	if mapping, isMapping := value.(map[string]any); isMapping {
		for _, key := range keys {
			mapping[key] = stored.Unknown{}
		}
	}
}

func checkService(c change) {
	hasAddress := func(value any) bool {
		kind, isKnown := stored.At(value, "spec", "type").(string)
		return isKnown && kind != "ExternalName"
	}
	if !hasAddress(c.before) || !hasAddress(c.after) {
		return
	}
	spec := c.former.Get("spec")
	switch address := c.Object.Root.At("spec", "clusterIP"); {
	case !spec.Get("clusterIP").Empty() || !spec.Get("clusterIPs").Empty():
	case address.Equals("None"):
		Report(c.Pass, address, "a Service that has an address cannot become headless")
	case address.Filled():
		Report(c.Pass, address, "the cluster has chosen an address").As(rules.Warning).Message += " (unless this is that address)"
	}
	families := c.Object.Root.At("spec", "ipFamilies")
	policy, _ := c.Object.Root.At("spec", "ipFamilyPolicy").Str()
	losesFamily := len(spec.Get("ipFamilies").Elements()) == 2 && len(families.Elements()) == 1 && families.Complete()
	if losesFamily && strings.HasSuffix(policy, "DualStack") {
		Report(c.Pass, families, "a family can be given up only with the policy SingleStack")
	}
	c.fixedOnceSet("spec.clusterIP", "spec.healthCheckNodePort")
	staysLoadBalancer := spec.Get("type").Equals("LoadBalancer") && c.Object.Root.At("spec", "type").Equals("LoadBalancer")
	if staysLoadBalancer && !c.Object.Root.At("spec", "loadBalancerClass").Empty() {
		c.fixedOnceSet("spec.loadBalancerClass")
	}
}

func checkClaim(c change) {
	c.fixed("spec.accessModes", "spec.volumeMode", "spec.selector", "spec.resources.limits")
	// Where it had no class, the cluster has given it one.
	if c.former.At("spec", "storageClassName").Present() {
		c.fixed("spec.storageClassName")
	}
	c.fixedOnceSet("spec.volumeName", "spec.dataSource", "spec.dataSourceRef")
	c.ignore([]string{"spec", "resources", "requests"}, "storage")
	c.fixed("spec.resources.requests")
	size := []string{"spec", "resources", "requests", "storage"}
	before, wasKnown := expect.Quantity(c.former.At(size...))
	if after, isKnown := expect.Quantity(c.Object.Root.At(size...)); wasKnown && isKnown && after.Cmp(before) < 0 {
		c.report(size, "a claim cannot shrink")
	}
}

// volumeSettings are the fields of a volume's spec that may change. All others say what it is.
var volumeSettings = []string{
	"accessModes", "capacity", "claimRef", "mountOptions", "nodeAffinity",
	"persistentVolumeReclaimPolicy", "storageClassName", "volumeAttributesClassName",
}

func checkVolume(c change) {
	if class := []string{"spec", "volumeAttributesClassName"}; c.former.At(class...).Filled() && c.Object.Root.At(class...).Absent() {
		c.report(class, "volumeAttributesClassName cannot be taken away")
	}
	c.ignore([]string{"spec"}, volumeSettings...)
	c.ignore([]string{"spec", "csi"}, "controllerExpandSecretRef")
	c.fixed("spec")
	if c.Release < nodeAffinityMayChange {
		c.after = stored.Value(c.Object.Root, c.Object.Schema.Type())
		c.fixedOnceSet("spec.nodeAffinity")
	}
}

// nodeAffinityMayChange is the first release with a feature gate for that.
const nodeAffinityMayChange = 35

func checkData(c change) {
	if c.Object.Kind == "Secret" {
		c.fixed("type")
	}
	if !c.former.Get("immutable").True() {
		return
	}
	if c.Object.Root.Get("immutable").NotTrue() {
		c.report([]string{"immutable"}, "immutable cannot be switched off")
		return
	}
	before, after := dataOf(c.before, c.Object.Kind), dataOf(c.after, c.Object.Kind)
	if below, differ := stored.Difference(before, after); differ {
		at := c.Object.Root.Get("immutable")
		for _, field := range dataFields {
			at = cmp.Or(c.Object.Root.Get(field).Entry(below[0]), at)
		}
		Report(c.Pass, at, "the data cannot change, since it is marked as immutable")
	}
}

// dataFields are in the order in which they override each other.
var dataFields = []string{"data", "binaryData", "stringData"}

// dataOf returns all keys of a ConfigMap or Secret, with the values decoded.
func dataOf(object any, kind string) map[string]any {
	all := map[string]any{}
	for _, field := range dataFields {
		entries, isMapping := stored.At(object, field).(map[string]any)
		if !isMapping && stored.At(object, field) != nil {
			return map[string]any{stored.Others: stored.Unknown{}}
		}
		maps.Copy(all, entries)
		for key, value := range entries {
			if text, isText := value.(string); isText && kind == "Secret" && field == "data" {
				decoded, _ := base64.StdEncoding.DecodeString(text)
				all[key] = string(decoded)
			}
		}
	}
	return all
}
