package pod

import (
	"slices"
	"strings"

	"pulumi-k8s-lsp/internal/rules"
	"pulumi-k8s-lsp/internal/rules/apiserver/expect"
	"pulumi-k8s-lsp/internal/rules/apiserver/metadata"
	"pulumi-k8s-lsp/internal/syntax"
)

// What the downward API offers.
var (
	envFields = []string{
		"metadata.name", "metadata.namespace", "metadata.uid", "spec.nodeName", "spec.serviceAccountName",
		"status.hostIP", "status.hostIPs", "status.podIP", "status.podIPs",
	}
	fileFields     = []string{"metadata.name", "metadata.namespace", "metadata.uid", "metadata.labels", "metadata.annotations"}
	resourceFields = []string{
		"limits.cpu", "limits.memory", "limits.ephemeral-storage", "requests.cpu", "requests.memory", "requests.ephemeral-storage",
	}
	cpuDivisors  = []string{"1m", "1"}
	byteDivisors = []string{"1", "1k", "1M", "1G", "1T", "1P", "1E", "1Ki", "1Mi", "1Gi", "1Ti", "1Pi", "1Ei"}
)

// inEnv tells a reference in a variable from one in a volume's file.
func inEnv(reference *syntax.Node) bool { return reference.Container().Name() == "valueFrom" }

func checkFieldRef(p *rules.Pass, reference *syntax.Node) {
	expect.Required(p, reference, "fieldPath")
	expect.OneOf(p, reference.Get("apiVersion"), "v1")
	node := reference.Get("fieldPath")
	path, _ := node.Str()
	base, key, found := strings.Cut(path, "['")
	if found && strings.HasSuffix(key, "']") && (base == "metadata.labels" || base == "metadata.annotations") {
		problem := expect.QualifiedNameProblem
		if base == "metadata.annotations" {
			problem = metadata.AnnotationKeyProblem
		}
		if wrong := problem(strings.TrimSuffix(key, "']")); wrong != "" {
			p.Report(invalidFieldRef, node, "the key in %s %s", node.Show(), wrong)
		}
		return
	}
	offered, reader := fileFields, "a volume"
	if inEnv(reference) {
		offered, reader = envFields, "a variable"
	}
	switch {
	case path == "", slices.Contains(offered, path):
	case path == "spec.host" && inEnv(reference): // The name that spec.nodeName once had.
	case strings.HasPrefix(path, "metadata.labels"), strings.HasPrefix(path, "metadata.annotations"):
		reportBadSubscript(p, node)
	case slices.Contains(envFields, path):
		p.Report(invalidFieldRef, node, "a volume cannot read %s; only a variable in env can", node.Show())
	default:
		reportNotOffered(p, node, reader, offered)
	}
}

func reportBadSubscript(p *rules.Pass, node *syntax.Node) {
	base := "metadata.labels"
	if !strings.HasPrefix(node.Text, base) {
		base = "metadata.annotations"
	}
	finding := p.Report(invalidFieldRef, node, "%s cannot be read here; name one key in single quotes, as in %s['app']", node.Show(), base)
	if key := strings.Trim(node.Text[len(base):], `.[]"'`); expect.QualifiedNameProblem(key) == "" {
		meant := base + "['" + key + "']"
		finding.SuggestValue(node, meant)
	}
}

func reportNotOffered(p *rules.Pass, node *syntax.Node, reader string, offered []string) {
	nearest := rules.Nearest(node.Text, offered)
	// The right field under the wrong parent, such as metadata.nodeName.
	if dot := strings.LastIndexByte(node.Text, '.'); nearest == "" && dot >= 0 {
		if at := slices.IndexFunc(offered, func(path string) bool { return strings.HasSuffix(path, node.Text[dot:]) }); at >= 0 {
			nearest = offered[at]
		}
	}
	if nearest == "" {
		p.Report(invalidFieldRef, node, "%s cannot read %s; use one of %s", reader, node.Show(), strings.Join(offered, ", "))
		return
	}
	p.Report(invalidFieldRef, node, "%s cannot read %s; did you mean %q?", reader, node.Show(), nearest).
		SuggestValue(node, nearest)
}

func checkResourceFieldRef(p *rules.Pass, reference *syntax.Node) {
	expect.Required(p, reference, "resource")
	if !inEnv(reference) {
		expect.Required(p, reference, "containerName")
	}
	name, _ := reference.Get("resource").Str()
	divisors := byteDivisors
	switch {
	case name == "":
		return
	case name == "limits.cpu", name == "requests.cpu":
		divisors = cpuDivisors
	case slices.Contains(resourceFields, name), strings.HasPrefix(name, "limits."+hugePages),
		strings.HasPrefix(name, "requests."+hugePages):
	default:
		reportNotOffered(p, reference.Get("resource"), "resourceFieldRef", resourceFields)
		return
	}
	node := reference.Get("divisor")
	if divisor, ok := expect.Quantity(node); ok && !divisor.IsZero() && !slices.Contains(divisors, divisor.String()) {
		p.Report(invalidFieldRef, node, "divisor cannot be %s for this resource; use one of %s", node.Show(), strings.Join(divisors, ", "))
	}
}
