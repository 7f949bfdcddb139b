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
