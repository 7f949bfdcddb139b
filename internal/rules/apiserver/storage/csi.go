package storage

import (
	"pulumi-k8s-lsp/internal/rules"
	"pulumi-k8s-lsp/internal/rules/apiserver/expect"
	"pulumi-k8s-lsp/internal/rules/apiserver/pod"
	"pulumi-k8s-lsp/internal/syntax"
)

const maxNodeID = 256

func checkDriver(p *rules.Pass, spec *syntax.Node) {
	expect.NotBlank(p, spec, "fsGroupPolicy")
	expect.OneOf(p, spec.Get("fsGroupPolicy"), "ReadWriteOnceWithFSType", "File", "None")
	expect.EachOneOf(p, spec.Get("volumeLifecycleModes"), "Persistent", "Ephemeral")
	expect.AtLeast(p, spec.Get("nodeAllocatableUpdatePeriodSeconds"), 10)
	tokens := spec.Get("tokenRequests")
	expect.UniqueOrBlank(p, "audience", tokens)
	for _, token := range tokens.Elements() {
		expect.Between(p, token.Get("expirationSeconds"), 600, 1<<32)
	}
	if tokens.Empty() {
		expect.Forbidden(p, spec.Get("serviceAccountTokenInSecrets"), "without tokenRequests")
	}
}

func checkNodeDrivers(p *rules.Pass, spec *syntax.Node) {
	expect.Unique(p, "name", spec.Get("drivers"))
	for _, driver := range spec.Get("drivers").Elements() {
		expect.Required(p, driver, "name", "nodeID")
		expect.DriverName(p, driver.Get("name"))
		expect.AtMostBytes(p, driver.Get("nodeID"), maxNodeID)
		expect.AtLeast(p, driver.At("allocatable", "count"), 0)
		expect.Strings(p, driver.Get("topologyKeys"), expect.QualifiedName)
		expect.Unique(p, "", driver.Get("topologyKeys"))
	}
}

func checkCapacity(p *rules.Pass, object *syntax.Node) {
	expect.Required(p, object, "storageClassName")
	expect.DNSSubdomain(p, object.Get("storageClassName"))
	expect.Amount(p, object.Get("capacity"))
	pod.CheckNodeLabels(p, object.At("nodeTopology", "matchLabels"))
	for _, requirement := range object.At("nodeTopology", "matchExpressions").Elements() {
		pod.WarnOfOldNodeLabel(p, requirement.Get("key"))
	}
}

func checkAttachment(p *rules.Pass, attachment *syntax.Node) {
	expect.Required(p, attachment, "spec")
	spec := attachment.Get("spec")
	expect.Required(p, spec, "attacher", "nodeName", "source")
	expect.DriverName(p, spec.Get("attacher"))
	expect.DNSSubdomain(p, spec.Get("nodeName"))
	source := spec.Get("source")
	expect.NotBlank(p, source, "persistentVolumeName")
	expect.ExactlyOne(p, source, "persistentVolumeName", "inlineVolumeSpec")
	expect.DNSSubdomain(p, source.Get("persistentVolumeName"))
	inline := source.Get("inlineVolumeSpec")
	expect.Required(p, inline, "csi")
	for _, field := range []string{"claimRef", "capacity", "nodeAffinity", "storageClassName"} {
		if value := inline.Get(field); field != "capacity" || value.Filled() {
			expect.Forbidden(p, value, "in an inline volume")
		}
	}
	expect.OneOf(p, inline.Get("persistentVolumeReclaimPolicy"), "Retain")
	expect.OneOf(p, inline.Get("volumeMode"), "Filesystem")
}
