package devices

import (
	"cmp"
	"regexp"
	"slices"
	"strings"
	"sync"

	"pulumi-k8s-lsp/internal/rules"
	"pulumi-k8s-lsp/internal/rules/apiserver/expect"
	"pulumi-k8s-lsp/internal/syntax"
)

const (
	maxDevices        = 128
	maxAttributeName  = 32
	maxAttributeValue = 64
)

var semanticVersion = sync.OnceValue(func() *regexp.Regexp {
	const number, word = `(0|[1-9]\d*)`, `[0-9A-Za-z-]`
	const part = `(` + number + `|\d*[A-Za-z-]` + word + `*)`
	return regexp.MustCompile(`^` + number + `(\.` + number + `){2}(-` + part + `(\.` + part + `)*)?(\+` + word + `+(\.` + word + `+)*)?$`)
})

func checkSlice(p *rules.Pass, slice *syntax.Node) {
	expect.Required(p, slice, "spec")
	spec := slice.Get("spec")
	expect.Required(p, spec, "driver", "pool")
	expect.DriverName(p, spec.Get("driver"))
	pool := spec.Get("pool")
	expect.Required(p, pool, "name", "resourceSliceCount")
	expect.Name(p, pool.Get("name"), poolNameProblem)
	expect.AtLeast(p, pool.Get("resourceSliceCount"), 1)
	expect.AtLeast(p, pool.Get("generation"), 0)
	checkNodeChoice(p, spec, "nodeName", "nodeSelector", "allNodes", "perDeviceNodeSelection")
	expect.AtMostItems(p, spec.At("nodeSelector", "nodeSelectorTerms"), 1)
	expect.AtMostItems(p, spec.Get("devices"), maxDevices)
	expect.Unique(p, "name", spec.Get("devices"))
	checkPartitions(p, spec)
}

// checkNodeChoice requires that exactly one of the fields says which nodes can reach a slice or device.
func checkNodeChoice(p *rules.Pass, parent *syntax.Node, fields ...string) {
	expect.NotBlank(p, parent, "nodeName")
	expect.DNSSubdomain(p, parent.Get("nodeName"))
	for _, field := range fields {
		if flag := parent.Get(field); flag.False() {
			p.Report(rules.InvalidValue, flag, "%s must be true or left out", p.Name(flag))
		}
	}
	expect.ExactlyOne(p, parent, fields...)
}

func poolNameProblem(name string) string {
	for part := range strings.SplitSeq(name, "/") {
		if wrong := expect.DNSSubdomainProblem(part); wrong != "" {
			return "has a part that " + wrong
		}
	}
	return expect.TooLong(name, expect.MaxSubdomain)
}

func checkDevice(p *rules.Pass, device *syntax.Node) {
	expect.Required(p, device, "name")
	expect.DNSLabel(p, device.Get("name"))
	attributes, capacity := device.Get("attributes"), device.Get("capacity")
	if count := expect.Count(attributes) + expect.Count(capacity); count > maxItems {
		p.ReportKey(rules.OutOfRange, device, "%s has %d attributes and capacities; the limit is %d", p.Describe(device), count, maxItems)
	}
	for _, entry := range slices.Concat(attributes.Entries(), capacity.Entries()) {
		expect.ValidKey(p, expect.InvalidName, entry, attributeNameProblem)
	}
	for _, attribute := range attributes.Entries() {
		checkAttribute(p, attribute)
	}
}

func checkAttribute(p *rules.Pass, attribute *syntax.Node) {
	// Every field is one form of the value, and an empty string counts.
	forms := 0
	for _, form := range attribute.Entries() {
		if form.Present() {
			forms++
		}
	}
	if attribute.Settled() && forms != 1 {
		p.ReportKey(expect.ExclusiveFields, attribute, "attribute %s needs exactly one value, such as string, int, bool or version",
			syntax.Quote(attribute.Key))
	}
	expect.AtMostBytes(p, attribute.Get("string"), maxAttributeValue)
	expect.NotBlank(p, attribute, "version")
	expect.Valid(p, rules.InvalidValue, attribute.Get("version"), func(text string) string {
		if !semanticVersion().MatchString(text) {
			return "must be a semantic version, such as 1.2.3"
		}
		return expect.TooLong(text, maxAttributeValue)
	})
}

// attributeNameProblem validates name or domain/name. The server lets a name with more slashes pass.
func attributeNameProblem(text string) string {
	domain, name, qualified := strings.Cut(text, "/")
	if !qualified {
		name = text
	} else if strings.Contains(name, "/") {
		return ""
	} else if wrong := expect.DriverNameProblem(domain); wrong != "" {
		return `has a part before "/" that ` + wrong
	}
	return cmp.Or(expect.IdentifierProblem(name), expect.TooLong(name, maxAttributeName))
}
