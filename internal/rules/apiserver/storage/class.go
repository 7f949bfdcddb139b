package storage

import (
	"slices"
	"strconv"
	"strings"

	"pulumi-k8s-lsp/internal/rules"
	"pulumi-k8s-lsp/internal/rules/apiserver/expect"
	"pulumi-k8s-lsp/internal/rules/apiserver/pod"
	"pulumi-k8s-lsp/internal/syntax"
)

const (
	maxParameters     = 512
	maxParametersSize = 256 << 10
	maxNodeID         = 256
)

func checkStorageClass(p *rules.Pass, class *syntax.Node) {
	checkProvisioner(p, class, "provisioner")
	expect.OneOf(p, class.Get("reclaimPolicy"), "Delete", "Retain")
	expect.NotBlank(p, class, "volumeBindingMode")
	seen := map[string]*syntax.Node{}
	for _, term := range class.Get("allowedTopologies").Elements() {
		expect.Required(p, term, "matchLabelExpressions")
		expect.Unique(p, "key", term.Get("matchLabelExpressions"))
		if !term.Settled() || term.Get("matchLabelExpressions").Empty() {
			continue
		}
		meaning := topologyMeaning(term)
		if first := seen[meaning]; first != nil {
			p.ReportKey(expect.DuplicateEntry, term, "this topology is listed twice").See(first, "first listed here")
		}
		seen[meaning] = term
	}
}

// topologyMeaning is equal for terms that differ only in order.
func topologyMeaning(term *syntax.Node) string {
	var pairs []string
	for _, requirement := range term.Get("matchLabelExpressions").Elements() {
		key, _ := requirement.Get("key").Str()
		for _, value := range requirement.Get("values").Elements() {
			pairs = append(pairs, key+"="+strconv.Quote(value.Text))
		}
	}
	slices.Sort(pairs)
	return strings.Join(pairs, ",")
}

func checkTopologyRequirement(p *rules.Pass, requirement *syntax.Node) {
	expect.Required(p, requirement, "key", "values")
	expect.LabelKey(p, requirement.Get("key"))
	pod.WarnOfOldNodeLabel(p, requirement.Get("key"))
	expect.UniqueOrBlank(p, "", requirement.Get("values"))
}

func checkAttributesClass(p *rules.Pass, class *syntax.Node) {
	checkProvisioner(p, class, "driverName")
	if class.Get("parameters").Empty() {
		p.Missing(class, "parameters", "a VolumeAttributesClass needs at least one entry in parameters")
	}
}

// checkProvisioner checks the field of a class that names its driver, and the driver's parameters.
func checkProvisioner(p *rules.Pass, class *syntax.Node, field string) {
	expect.Required(p, class, field)
	expect.Name(p, class.Get(field), func(name string) string { return expect.QualifiedNameProblem(strings.ToLower(name)) })
	parameters, size := class.Get("parameters"), 0
	if count := expect.Count(parameters); count > maxParameters {
		p.ReportKey(rules.OutOfRange, parameters, "there are %d parameters; the limit is %d", count, maxParameters)
	}
	for _, entry := range parameters.Entries() {
		if entry.Key == "" {
			p.ReportKey(expect.InvalidName, entry, "a parameter's name must not be empty")
		}
		text, _ := entry.Str()
		size += len(entry.Key) + len(text)
	}
	if size > maxParametersSize {
		p.ReportKey(rules.OutOfRange, parameters, "parameters hold %d bytes; the limit is %d", size, maxParametersSize)
	}
}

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
