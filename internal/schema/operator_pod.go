package schema

import (
	"slices"
	"sync"
)

// operatorRelease is the Kubernetes release whose pod types the operator's CRDs
// spell out. They accept exactly those fields, whatever the cluster's release.
const operatorRelease Release = 34

const quantityPattern = `^(\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))(([KMGTPE]i)|[numkMGTPE]|([eE](\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))))?$`

// podTypes copies built-in types into the form that they take inside a CRD:
// with no enums or gates, and with the published rather than the enforced required fields.
type podTypes struct {
	mu     sync.Mutex // guards copies
	copies map[*Type]*Type
}

func newPodTypes() *podTypes { return &podTypes{copies: map[*Type]*Type{}} }

func (p *podTypes) named(name string) *Type {
	p.mu.Lock()
	defer p.mu.Unlock()
	return p.copy(Bundled(operatorRelease).Type(name))
}

// someMetadata returns an object with only the named fields of ObjectMeta, none of them checked.
func someMetadata(names ...string) *Type {
	var fields []*Field
	for _, name := range names {
		fields = append(fields, Bundled(operatorRelease).Type("meta/v1.ObjectMeta").Field(name))
	}
	return partial(object(fields...))
}

func (p *podTypes) copy(t *Type) *Type {
	switch {
	case t == nil || p.copies[t] != nil:
		return p.copies[t]
	case t.Shape == Quantity:
		p.copies[t] = &Type{Shape: IntOrString, Constraints: &Constraints{Pattern: quantityPattern}}
		return p.copies[t]
	case t.Name == "meta/v1.ObjectMeta":
		return someMetadata("annotations", "finalizers", "labels", "name", "namespace")
	}
	copied := new(*t)
	p.copies[t] = copied
	copied.Enum, copied.Fields, copied.Elem = nil, nil, p.copy(t.Elem)
	for _, field := range t.Fields {
		own := &Field{Name: field.Name, Type: p.copy(field.Type), Doc: field.Doc, Deprecated: field.Deprecated}
		own.Required = field.Required || slices.Contains(alsoRequired[t.Name], field.Name)
		var differs bool
		if own.Default, differs = otherDefaults[t.Name+"."+field.Name]; !differs {
			own.Default = field.Default
		}
		copied.Fields = append(copied.Fields, own)
	}
	return copied
}

// alsoRequired lists the fields that the CRDs require, though the server does not always require them of a pod.
var alsoRequired = map[string][]string{
	"core/v1.ClusterTrustBundleProjection":    {"path"},
	"core/v1.ContainerRestartRule":            {"action"},
	"core/v1.ContainerRestartRuleOnExitCodes": {"operator"},
	"core/v1.FileKeySelector":                 {"key", "path", "volumeName"},
	"core/v1.HTTPHeader":                      {"value"},
	"core/v1.HostAlias":                       {"ip"},
	"core/v1.ISCSIVolumeSource":               {"lun"},
	"core/v1.PodCertificateProjection":        {"keyType", "signerName"},
	"core/v1.PreferredSchedulingTerm":         {"preference"},
	"core/v1.ScaleIOVolumeSource":             {"secretRef"},
	"core/v1.SleepAction":                     {"seconds"},
	"core/v1.Sysctl":                          {"value"},
	"core/v1.TypedLocalObjectReference":       {"kind", "name"},
	"core/v1.TypedObjectReference":            {"kind", "name"},
}

// otherDefaults lists where the CRDs' defaults are not the bundle's; "" is none.
var otherDefaults = map[string]string{
	"core/v1.AzureDiskVolumeSource.cachingMode": "",
	"core/v1.AzureDiskVolumeSource.kind":        "",
	"core/v1.AzureDiskVolumeSource.readOnly":    "false",
	"core/v1.FileKeySelector.optional":          "false",
	"core/v1.GRPCAction.service":                `""`,
	"core/v1.ConfigMapEnvSource.name":           `""`,
	"core/v1.ConfigMapKeySelector.name":         `""`,
	"core/v1.ConfigMapProjection.name":          `""`,
	"core/v1.ConfigMapVolumeSource.name":        `""`,
	"core/v1.LocalObjectReference.name":         `""`,
	"core/v1.SecretEnvSource.name":              `""`,
	"core/v1.SecretKeySelector.name":            `""`,
	"core/v1.SecretProjection.name":             `""`,
}
