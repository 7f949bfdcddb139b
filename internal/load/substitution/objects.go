package substitution

import (
	"slices"
	"strings"

	"pulumi-k8s-lsp/internal/load"
	"pulumi-k8s-lsp/internal/rules"
	"pulumi-k8s-lsp/internal/rules/structure"
	"pulumi-k8s-lsp/internal/schema"
	"pulumi-k8s-lsp/internal/syntax"
	"pulumi-k8s-lsp/internal/syntax/template"
)

// NewUnit returns the objects of a template. Where an action prints the
// apiVersion or the kind, the object is checked as what it most likely is.
func NewUnit(input *load.Input, read *template.Result) *rules.Unit {
	unit := &rules.Unit{Problems: read.Problems}
	// versioned holds the objects whose fields may differ with their apiVersion.
	var versioned []*rules.Object
	for _, root := range read.Roots {
		objects := rules.Manifests(rules.Template, root)
		if len(objects) == 0 && root.Entry("kind") != nil && root.Entry("apiVersion") != nil {
			objects = []*rules.Object{{Root: root, Origin: rules.Template}}
		}
		for _, object := range objects {
			if object.Kind == "" {
				guessKind(object, input.Catalog)
			}
			if object.APIVersion == "" && guessVersion(object, input.Catalog) {
				versioned = append(versioned, object)
			}
		}
		unit.Objects = append(unit.Objects, objects...)
	}
	if len(unit.Objects) == 0 {
		unit.Problems = slices.DeleteFunc(unit.Problems, func(problem syntax.Problem) bool {
			return problem.Fault != syntax.Malformed && problem.Fault != syntax.LimitExceeded && problem.Fault != syntax.PastedSpace
		})
	}
	unit.Check = func(p *rules.Pass) {
		if slices.ContainsFunc(unit.Objects, func(object *rules.Object) bool { return object.Kind == "Secret" }) {
			for _, entry := range read.Unplaced {
				p.Mask(entry)
			}
		}
		p.Withdraw(func(finding *rules.Finding) bool {
			return finding.Location.Path == p.Source.Path && isForOtherRelease(finding, read, len(versioned) > 0)
		})
	}
	return unit
}

// isForOtherRelease reports whether a finding is on text that is printed only for other releases, for all we know.
func isForOtherRelease(finding *rules.Finding, read *template.Result, versioned bool) bool {
	field := finding.Field[strings.LastIndexByte(finding.Field, '.')+1:]
	switch finding.Rule {
	case structure.UnknownField:
		// No release has had a field that is a typo away from another.
		if len(finding.Fixes) > 0 && rules.Distance(field, finding.Fixes[0].Edits[0].Text, 2) <= 2 {
			return false
		}
	case structure.MisplacedField, structure.WrongType:
		if !versioned {
			return false
		}
	case structure.UnknownKind, structure.RemovedAPI, rules.MissingField:
	default:
		if finding.Severity == rules.Error {
			return false
		}
	}
	conditions := read.Conditions(finding.Location.Start)
	isFormer := len(conditions) > 0 && slices.Contains(formerFields, field) || field == "pathType" && finding.Rule == rules.MissingField
	return versioned && isFormer || slices.ContainsFunc(conditions, asksForRelease)
}

// formerFields are those that Ingress and HorizontalPodAutoscaler had before their present versions.
var formerFields = []string{
	"backend", "serviceName", "servicePort", "targetAverageUtilization", "targetAverageValue", "targetValue",
	"metricName", "metricSelector", "targetCPUUtilizationPercentage",
}

func asksForRelease(condition string) bool {
	condition = strings.ToLower(condition)
	return slices.ContainsFunc([]string{"capabilities", "semver", "apiversion", "kubeversion", "kube_version", "k8sversion", "support", "stable", "legacy"},
		func(word string) bool { return strings.Contains(condition, word) })
}

// literals returns what a value may be, if every branch spells it out.
func literals(node *syntax.Node) (texts []string) {
	if node == nil || node.Kind != syntax.Choice {
		return nil
	}
	for _, alternative := range node.Items {
		text, ok := alternative.Str()
		if !ok {
			return nil
		}
		texts = append(texts, text)
	}
	return texts
}

// guessVersion picks the version that the release serves, and reports whether there was a choice to make.
func guessVersion(object *rules.Object, catalog *schema.Catalog) bool {
	entry := object.Root.Entry("apiVersion")
	if entry.Known() || object.Kind == "" {
		return false
	}
	written, served := literals(entry), structure.ServedVersion(catalog, object.Kind, "")
	switch {
	case len(written) > 0 && !slices.Contains(written, served):
		object.APIVersion = written[0]
	case len(written) == 0 && !mayPrint(entry, served):
	case object.Kind == "HorizontalPodAutoscaler" && object.Root.Get("spec").Entry("targetCPUUtilizationPercentage") != nil && object.Root.Get("spec").Entry("metrics") == nil:
		object.APIVersion = "autoscaling/v1"
	default:
		object.APIVersion = served
	}
	return object.APIVersion != ""
}

// mayPrint reports whether an unknown value could be text, going by what is written before its first action.
func mayPrint(value *syntax.Node, text string) bool {
	lead, _, _ := strings.Cut(strings.Trim(value.Text, `"'`), "{")
	return strings.HasPrefix(text, strings.TrimSuffix(lead, "$"))
}

var workloads = []string{"Deployment", "StatefulSet", "DaemonSet"}

// guessKind picks among kinds that share most of their fields, and hides the fields that they do not share.
func guessKind(object *rules.Object, catalog *schema.Catalog) {
	root := object.Root
	if root.Entry("kind").Known() {
		return
	}
	written := literals(root.Entry("kind"))
	among := func(kinds ...string) bool {
		return !slices.ContainsFunc(written, func(kind string) bool { return !slices.Contains(kinds, kind) })
	}
	isRBAC := object.APIVersion == "" || strings.HasPrefix(object.APIVersion, "rbac.")
	switch spec := root.Get("spec"); {
	case len(written) > 0 && among(written[0]):
		object.Kind = written[0]
	case isRBAC && among("Role", "ClusterRole") && root.Entry("rules") != nil:
		object.Kind = "ClusterRole"
	case isRBAC && among("RoleBinding", "ClusterRoleBinding") && root.Entry("roleRef") != nil:
		object.Kind = "RoleBinding"
	case spec.At("template", "spec").Entry("containers") == nil:
	case among(workloads...) && (object.APIVersion == "apps/v1" || len(written) > 0):
		asWorkload(object, append(written, workloads[0])[0], func(field string) bool { return differsAmongWorkloads(catalog, field) })
	case object.APIVersion == "":
		// It may be a Job or a custom workload, so only its pods are certain.
		asWorkload(object, workloads[0], func(field string) bool { return field != "template" })
		object.APIVersion = "apps/v1"
		spec.At("template", "spec", "restartPolicy").Forget()
		spec.At("template", "spec", "activeDeadlineSeconds").Forget()
	}
}

func differsAmongWorkloads(catalog *schema.Catalog, field string) bool {
	count := 0
	for _, kind := range workloads {
		if catalog.Kind("apps/v1", kind).Type().Child("spec").Field(field) != nil {
			count++
		}
	}
	return count > 0 && count < len(workloads)
}

func asWorkload(object *rules.Object, kind string, isUncertain func(field string) bool) {
	object.Kind = kind
	spec := object.Root.Get("spec")
	spec.Mark(syntax.Open)
	spec.Items = slices.DeleteFunc(spec.Items, func(entry *syntax.Node) bool { return isUncertain(entry.Key) })
	// A StatefulSet may mount a claim that no volume names.
	pod := spec.At("template", "spec")
	if volumes := pod.Entry("volumes"); volumes.Present() {
		volumes.Mark(syntax.Open)
	} else {
		pod.Mark(syntax.Open)
	}
}
