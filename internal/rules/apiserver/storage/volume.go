package storage

import (
	"path"
	"slices"
	"strings"

	"pulumi-k8s-lsp/internal/rules"
	"pulumi-k8s-lsp/internal/rules/apiserver/expect"
	"pulumi-k8s-lsp/internal/rules/apiserver/pod"
	"pulumi-k8s-lsp/internal/schema"
	"pulumi-k8s-lsp/internal/syntax"
)

const (
	mountOptionsAnnotation = "volume.beta.kubernetes.io/mount-options"
	// attributesClasses is the release from which the server validates a volume's attributes class.
	attributesClasses schema.Release = 34
)

// sources are the fields that say where a volume lives, the usual ones first.
var sources = []string{
	"csi", "nfs", "hostPath", "local", "iscsi", "fc", "awsElasticBlockStore", "azureDisk", "azureFile", "cephfs", "cinder",
	"flexVolume", "flocker", "gcePersistentDisk", "glusterfs", "photonPersistentDisk", "portworxVolume", "quobyte", "rbd",
	"scaleIO", "storageos", "vsphereVolume",
}

// withoutMountOptions are the sources that refuse the mount options annotation.
var withoutMountOptions = []string{"csi", "hostPath", "local", "fc", "flexVolume", "flocker", "portworxVolume", "scaleIO", "storageos"}

// removedSources gives the release from which each source no longer works.
var removedSources = map[string]schema.Release{
	"photonPersistentDisk": 16, "scaleIO": 22, "storageos": 25, "glusterfs": 26, "cephfs": 31, "rbd": 31,
}

// sourceFields are the fields that each source must fill.
var sourceFields = map[string][]string{
	"local": {"path"}, "azureFile": {"secretName", "shareName"}, "cephfs": {"monitors"}, "cinder": {"volumeID"},
	"glusterfs": {"endpoints", "path"}, "rbd": {"monitors", "image"},
	"scaleIO": {"gateway", "system", "volumeName"}, "storageos": {"volumeName"},
}

func checkVolume(p *rules.Pass, volume *syntax.Node) {
	expect.Required(p, volume, "spec")
	spec := volume.Get("spec")
	expect.Required(p, spec, "capacity")
	capacity := spec.Get("capacity")
	expect.Required(p, capacity, "storage")
	size := capacity.Get("storage")
	checkSize(p, size)
	for _, entry := range capacity.Entries() {
		if entry.Key != "storage" && size != nil {
			p.ReportKey(expect.ForbiddenField, entry, "capacity takes only storage, not %s", syntax.Quote(entry.Key))
		}
	}
	expect.DNSSubdomain(p, spec.Get("storageClassName"))
	if class := spec.Get("volumeAttributesClassName"); p.Release >= attributesClasses {
		expect.NotBlank(p, spec, "volumeAttributesClassName")
		expect.DNSSubdomain(p, class)
		if spec.Get("csi").Absent() {
			expect.Forbidden(p, class, "unless the volume is a csi volume")
		}
	}
	expect.Required(p, spec.Get("nodeAffinity"), "required")
	if spec.Get("local").Present() && spec.Get("nodeAffinity").Absent() {
		p.Missing(spec, "nodeAffinity", "a local volume needs %q, to say which node holds it", p.Spell(spec, "nodeAffinity"))
	}
	checkOldSettings(p, spec, volume.At("metadata", "annotations"))
}

// checkOldSettings checks the deprecated ways of describing a volume.
func checkOldSettings(p *rules.Pass, spec, annotations *syntax.Node) {
	if policy := spec.Get("persistentVolumeReclaimPolicy"); policy.Equals("Recycle") {
		if folder, _ := spec.At("hostPath", "path").Str(); path.Clean(folder) == "/" {
			p.Report(rules.InvalidValue, policy, "Recycle would erase the node's root folder; use Retain")
		} else {
			p.Report(expect.Deprecated, policy, "the Recycle policy is deprecated; use dynamic provisioning")
		}
	}
	options := annotations.Get(mountOptionsAnnotation)
	for _, source := range spec.Entries() {
		if !source.Present() {
			continue
		}
		if release, removed := removedSources[source.Key]; removed {
			p.ReportKey(pod.DeprecatedVolume, source, "%s volumes do not work from Kubernetes %s; use a CSI driver",
				p.Name(source), release)
		}
		if options.Present() && slices.Contains(withoutMountOptions, source.Key) {
			p.ReportKey(expect.ForbiddenField, options, "a %s volume does not take this annotation", p.Name(source))
			options.Mark(syntax.Invalid)
		}
	}
	expect.Superseded(p, options, "spec.mountOptions")
	expect.Superseded(p, annotations.Get(classAnnotation), "spec.storageClassName")
}

// checkVolumeSpec checks what holds for a PersistentVolume and for one inside a VolumeAttachment.
func checkVolumeSpec(p *rules.Pass, spec *syntax.Node) {
	checkAccessModes(p, spec)
	checkOneSource(p, spec)
	expect.NotBlank(p, spec, "volumeMode")
	for _, source := range spec.Entries() {
		expect.Required(p, source, sourceFields[source.Key]...)
	}
	expect.Valid(p, rules.InvalidValue, spec.At("local", "path"), func(folder string) string {
		if slices.Contains(strings.Split(folder, "/"), "..") {
			return `cannot hold ".."`
		}
		return ""
	})
	expect.NotBlank(p, spec.Get("azureFile"), "secretNamespace")
	expect.Required(p, spec.At("cinder", "secretRef"), "name", "namespace")
	expect.NotBlank(p, spec.Get("glusterfs"), "endpointsNamespace")
	expect.DNSLabel(p, spec.At("glusterfs", "endpointsNamespace"))
	expect.DNSLabel(p, spec.At("storageos", "volumeName"))
	expect.DNSLabel(p, spec.At("storageos", "volumeNamespace"))
	expect.Required(p, spec.At("storageos", "secretRef"), "name", "namespace")
	pod.CheckFlexVolume(p, spec.Get("flexVolume"))
}

func checkOneSource(p *rules.Pass, spec *syntax.Node) {
	if !slices.ContainsFunc(sources, func(source string) bool { return !spec.Get(source).Absent() }) {
		p.Missing(spec, "csi", "%s needs a source, such as csi, nfs, local or %s", p.Describe(spec), p.Spell(spec, "hostPath"))
	}
	// The server overlooks a flexVolume beside some of the other sources.
	counted := sources
	if spec.Get("flexVolume").Present() {
		counted = slices.DeleteFunc(slices.Clone(sources), func(source string) bool { return source == "flexVolume" })
	}
	before := len(p.Findings())
	expect.AtMostOne(p, spec, counted...)
	if len(p.Findings()) == before {
		expect.AtMostOne(p, spec, "flexVolume", "azureFile", "vsphereVolume", "photonPersistentDisk", "portworxVolume",
			"azureDisk", "scaleIO", "local", "storageos", "csi")
	}
}

func checkCSISource(p *rules.Pass, source *syntax.Node) {
	expect.Required(p, source, "driver", "volumeHandle")
	expect.DriverName(p, source.Get("driver"))
	// The server does not look at nodeStageSecretRef.
	for _, field := range []string{
		"controllerPublishSecretRef", "controllerExpandSecretRef", "nodePublishSecretRef", "nodeExpandSecretRef",
	} {
		reference := source.Get(field)
		expect.Required(p, reference, "name", "namespace")
		expect.DNSSubdomain(p, reference.Get("name"))
		expect.DNSLabel(p, reference.Get("namespace"))
	}
}

func checkISCSISource(p *rules.Pass, source *syntax.Node) {
	pod.CheckISCSI(p, source)
	expect.Required(p, source.Get("secretRef"), "name")
	const maxInterfaceName = 64
	name, _ := p.Object.Root.At("metadata", "name").Str()
	portal := source.Get("targetPortal")
	text, _ := portal.Str()
	if p.Object.Kind == "PersistentVolume" && source.Get("initiatorName").Present() && len(name)+1+len(text) > maxInterfaceName {
		p.Report(rules.InvalidValue, portal, "with an initiator name, the volume's name and %s together must be under %d characters",
			p.Name(portal), maxInterfaceName)
	}
}
