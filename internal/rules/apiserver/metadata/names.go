package metadata

import (
	"fmt"
	"strings"

	"pulumi-k8s-lsp/internal/rules"
	"pulumi-k8s-lsp/internal/rules/apiserver/expect"
	"pulumi-k8s-lsp/internal/schema"
	"pulumi-k8s-lsp/internal/syntax"
)

const (
	// relaxedServiceNames is the release from which a Service's name may start with a digit.
	relaxedServiceNames schema.Release = 36
	// maxCronJobName leaves room for the 11 characters that name each Job.
	maxCronJobName = 52
	// The server cuts generateName to maxPrefix, and adds random characters like those of sampleSuffix.
	maxPrefix    = 58
	sampleSuffix = "bcdfg"
)

// NameProblem says why the API server would refuse an object of this name, in
// words that follow the quoted name, such as `cannot hold "_"; use …`. It
// returns "" for a good name.
func NameProblem(group, kind, name string, release schema.Release) string {
	if wrong := nameForm(group, kind, release)(name); wrong != "" {
		return wrong
	}
	switch {
	case group == "batch" && kind == "CronJob" && len(name) > maxCronJobName:
		return expect.TooLong(name, maxCronJobName) + ", since each Job's name adds to it"
	case group == "batch" && kind == "Job" && len(name) > expect.MaxLabel:
		return expect.TooLong(name, expect.MaxLabel) + ", since it becomes a label of the Job's pods"
	}
	return ""
}

func nameForm(group, kind string, release schema.Release) expect.Problem {
	switch {
	case group == "" && kind == "Service" && release < relaxedServiceNames:
		return serviceNameProblem
	case group == "" && (kind == "Service" || kind == "Namespace"), group == "apps" && kind == "StatefulSet":
		return expect.DNSLabelProblem
	case group == "coordination.k8s.io" && kind == "LeaseCandidate":
		return expect.ConfigKeyProblem
	case isFreeForm(group, kind):
		return expect.PathSegmentProblem
	}
	return expect.DNSSubdomainProblem
}

// isFreeForm reports whether any name that fits in a URL will do, or the kind's own rules say more.
func isFreeForm(group, kind string) bool {
	switch group {
	case "rbac.authorization.k8s.io", "certificates.k8s.io", "apiregistration.k8s.io", "internal.apiserver.k8s.io", "policy":
		return true
	}
	return group == "" && kind == "Event" || group == "networking.k8s.io" && kind == "IPAddress"
}

func serviceNameProblem(name string) string {
	if wrong := expect.DNSLabelProblem(name); wrong != "" {
		return wrong
	}
	if wrong := expect.DNS1035LabelProblem(name); wrong != "" {
		return fmt.Sprintf("%s before Kubernetes %s", wrong, relaxedServiceNames)
	}
	return ""
}

func checkName(p *rules.Pass, root *syntax.Node) {
	group, kind := p.Object.Schema.Group, p.Object.Schema.Kind
	meta := root.Get("metadata")
	name, prefix := meta.Get("name"), meta.Get("generateName")
	form := nameForm(group, kind, p.Release)
	problem := func(text string) string {
		// Only a generated selector puts a Job's name in a label.
		if kind == "Job" && !root.At("spec", "manualSelector").NotTrue() {
			return form(text)
		}
		return NameProblem(group, kind, text, p.Release)
	}
	expect.Name(p, name, problem)
	expect.Valid(p, expect.InvalidName, prefix, func(text string) string {
		if isFreeForm(group, kind) {
			return form(text + sampleSuffix)
		}
		if wrong := form(WithoutFinalDash(text)); wrong != "" {
			return wrong
		}
		if wrong := problem(GeneratedName(text)); wrong != "" && name.Empty() {
			return "gives a name that " + wrong
		}
		return ""
	})
	if name.Empty() && prefix.Empty() {
		requireName(p, root)
	}
	if text, _ := name.Str(); text != "" && namesHosts(group, kind) && expect.DNSLabelProblem(text) != "" {
		p.Report(nameUnfitForHost, name, "name %s goes into pod host names, so keep it to 63 characters with no dots", name.Show())
	}
}

// GeneratedName returns a name like those that the server makes from a generateName.
func GeneratedName(prefix string) string { return prefix[:min(len(prefix), maxPrefix)] + sampleSuffix }

// WithoutFinalDash allows the dash that may end a prefix. Like the server, it
// also overlooks the character before that dash.
func WithoutFinalDash(prefix string) string {
	if len(prefix) > 1 && strings.HasSuffix(prefix, "-") {
		return prefix[:len(prefix)-2] + "a"
	}
	return prefix
}

func requireName(p *rules.Pass, root *syntax.Node) {
	kind := p.Object.Schema
	// Pulumi names its resources itself, and the server names a LimitRange.
	if p.Object.Origin == rules.Resource || kind.Group == "" && kind.Kind == "LimitRange" {
		return
	}
	if meta := root.Get("metadata"); meta.Present() {
		p.Missing(meta, "name", "%s needs a name in its metadata", kind.Kind)
	} else {
		p.Missing(root, "metadata", "%s needs metadata with a name", kind.Kind)
	}
}

// namesHosts reports whether the server warns when an object's name is no DNS label.
func namesHosts(group, kind string) bool {
	switch kind {
	case "Pod", "ReplicationController":
		return group == ""
	case "Deployment", "ReplicaSet":
		return group == "apps"
	case "Job", "CronJob":
		return group == "batch"
	}
	return false
}
