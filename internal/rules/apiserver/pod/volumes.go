package pod

import (
	"slices"
	"strings"

	"pulumi-k8s-lsp/internal/rules"
	"pulumi-k8s-lsp/internal/rules/apiserver/expect"
	"pulumi-k8s-lsp/internal/syntax"
)

var volumeSources = []string{
	"awsElasticBlockStore", "azureDisk", "azureFile", "cephfs", "cinder", "configMap", "csi", "downwardAPI", "emptyDir",
	"ephemeral", "fc", "flexVolume", "flocker", "gcePersistentDisk", "gitRepo", "glusterfs", "hostPath", "image", "iscsi",
	"nfs", "persistentVolumeClaim", "photonPersistentDisk", "portworxVolume", "projected", "quobyte", "rbd", "scaleIO",
	"secret", "storageos", "vsphereVolume",
}

// checkVolume does not require a source, since a volume without one is an emptyDir.
func checkVolume(p *rules.Pass, volume *syntax.Node) {
	name := volume.Get("name")
	if isDropped(p, volume) {
		p.Tolerate(volume, droppedVolume)
	}
	expect.Required(p, volume, "name")
	expect.DNSLabel(p, name)
	expect.AtMostOne(p, volume, volumeSources...)
	for _, source := range volume.Entries() {
		if deprecation := deprecationOf(source.Key); deprecation != "" && source.Present() {
			p.ReportKey(DeprecatedVolume, source, "%s volumes %s", p.Name(source), deprecation)
		}
	}
	own, _ := name.Str()
	portal, _ := volume.At("iscsi", "targetPortal").Str()
	if volume.At("iscsi", "initiatorName").Present() && len(own)+1+len(portal) > maxInterfaceName {
		p.Report(expect.InvalidName, name, "with initiatorName, the volume's name and targetPortal must fit in %d characters together",
			maxInterfaceName-1)
	}
	if volume.Get("ephemeral").Present() && isPod(p) {
		if pod, _ := p.Object.Root.At("metadata", "name").Str(); len(pod)+1+len(own) > expect.MaxSubdomain && own != "" {
			p.Report(expect.InvalidName, name, "the claim is named after the pod and this volume, which makes more than %d characters",
				expect.MaxSubdomain)
		}
	}
}

func checkVolumesDiffer(p *rules.Pass, volumes *syntax.Node) {
	for _, volume := range volumes.Elements() {
		if isDropped(p, volume) {
			// checkVolume does not see an item that has been reported as a whole.
			p.Tolerate(volume, droppedVolume)
			volume.Entry("name").Forget()
		}
	}
	expect.Unique(p, "name", volumes)
}

const droppedVolume = "Kubernetes drops the whole volume and its mounts while image volumes are off"

// isDropped reports whether the server may drop a volume: its image may be unknown.
func isDropped(p *rules.Pass, volume *syntax.Node) bool {
	return p.Release < imageVolumes && volume != nil &&
		slices.ContainsFunc(volume.Items, func(source *syntax.Node) bool { return source.Key == "image" && !source.Absent() })
}

// deprecationOf says what became of a deprecated volume source, or returns "".
func deprecationOf(source string) string {
	switch source {
	case "photonPersistentDisk":
		return "stopped working in Kubernetes 1.16; use a CSI driver"
	case "scaleIO":
		return "stopped working in Kubernetes 1.22; use a CSI driver"
	case "flocker", "storageos", "quobyte":
		return "stopped working in Kubernetes 1.25; use a CSI driver"
	case "glusterfs":
		return "stopped working in Kubernetes 1.26; use a CSI driver"
	case "cephfs", "rbd":
		return "do not work from Kubernetes 1.31; use Ceph's CSI driver"
	case "gitRepo":
		return "are deprecated; clone into an emptyDir from an init container"
	}
	return ""
}

func checkEmptyDir(p *rules.Pass, source *syntax.Node) {
	limit := source.Get("sizeLimit")
	if size, ok := expect.Quantity(limit); ok && size.Sign() < 0 {
		p.Report(rules.OutOfRange, limit, "%s cannot be negative, but is %s", p.Name(limit), limit.Show())
	} else if ok && strings.HasSuffix(limit.Text, "m") {
		warnOfFraction(p, limit, size)
	}
}

func checkHostPath(p *rules.Pass, source *syntax.Node) {
	expect.Required(p, source, "path")
	expect.Valid(p, invalidPath, source.Get("path"), backstepProblem)
}

func checkNFS(p *rules.Pass, source *syntax.Node) {
	expect.Required(p, source, "server", "path")
	path := source.Get("path")
	if text, _ := path.Str(); text != "" && !strings.HasPrefix(text, "/") {
		p.Report(invalidPath, path, "an NFS path must start with \"/\", but is %s", path.Show()).
			Suggest(`Add the leading "/"`, path.Set("/"+text))
	}
}

func checkCSI(p *rules.Pass, source *syntax.Node) {
	expect.Required(p, source, "driver")
	expect.DriverName(p, source.Get("driver"))
	secret := source.Get("nodePublishSecretRef")
	expect.Required(p, secret, "name")
	expect.DNSSubdomain(p, secret.Get("name"))
}

// checkImageVolume lets a template omit the reference, for a controller to fill in.
func checkImageVolume(p *rules.Pass, source *syntax.Node) {
	if isPod(p) {
		expect.Required(p, source, "reference")
	}
}
