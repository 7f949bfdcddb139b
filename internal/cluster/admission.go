package cluster

import (
	"fmt"
	"slices"
	"strings"

	"pulumi-k8s-lsp/internal/index"
	"pulumi-k8s-lsp/internal/rules"
	"pulumi-k8s-lsp/internal/rules/live"
)

// plugin is a part of the server's own admission.
type plugin struct {
	// phrases identify its refusals.
	phrases []string
	// field is that of the Pod's spec which a refusal is reported on.
	field string
	// reads are the keys, at any depth, whose unknown values could cause a refusal.
	reads []string
	// clusterWide means that it does the same in every namespace.
	clusterWide bool
	// setBy is the label or annotation of a namespace that it follows.
	setBy []string
}

// An unknown value of a selector or class is left out, which can spare a Pod a refusal but never cause one.
var plugins = []plugin{
	{phrases: []string{"node label selector"}, field: "nodeSelector", setBy: []string{"annotations", index.NodeSelectorAnnotation}},
	{phrases: []string{"conflict: runtimeClass.scheduling.nodeSelector"}, field: "nodeSelector", clusterWide: true},
	{phrases: []string{"RuntimeClass"}, field: "runtimeClassName", reads: []string{"overhead", "runtimeClassName"}, clusterWide: true},
	{
		phrases: []string{"PriorityClass"}, field: "priorityClassName",
		reads: []string{"priority", "priorityClassName", "preemptionPolicy"}, clusterWide: true,
	},
	{phrases: []string{"looking up service account"}, field: "serviceAccountName"},
	{
		phrases: []string{"violates PodSecurity", "violate PodSecurity"}, setBy: []string{"labels", "pod-security.kubernetes.io/enforce"},
		reads: []string{"securityContext", "hostPort", "host", "os"},
	},
	{
		phrases: []string{"exceeded quota", "failed quota", "usage per ", "ratio per "}, field: "resources",
		reads: []string{"resources", "priorityClassName", "storageClassName", "type"},
	},
}

func pluginBehind(message string) *plugin {
	if i := slices.IndexFunc(plugins, func(p plugin) bool { return containsAny(message, p.phrases...) }); i >= 0 {
		return &plugins[i]
	}
	return nil
}

// restsOnGuess reports whether an unknown value lies where the plugin looks. A nil one looks everywhere.
func (p *plugin) restsOnGuess(sent *draft) (rests bool) {
	if p == nil {
		return !sent.certain()
	}
	sent.visit(func(d *draft) {
		hides := (d.open || d.guessed) &&
			slices.ContainsFunc(p.reads, func(key string) bool { return d.typ.Field(key) != nil && d.get(key) == nil })
		rests = rests || hides || slices.Contains(p.reads, d.key) && !d.certain()
	})
	return rests
}

func (t *trial) judgeAdmission(answer, created *reply) {
	reason := t.reason(answer)
	if kind, name := answer.missing(); kind == "Namespace" {
		t.refused = true
		if !t.displaced {
			t.refuse(t.sent.nearest("metadata", "namespace"),
				fmt.Sprintf("there is no namespace %s, and these files do not create it", show(name)))
		}
		return
	}
	var by *plugin
	if !answer.isDenial() {
		by = pluginBehind(reason)
	}
	at := t.placeFor(by)
	switch {
	case t.displaced && (by == nil || !by.clusterWide):
	case by.restsOnGuess(t.sent):
		t.note(noteUncertain)
	case t.wouldChange(by):
		t.note("the server refused a dry run by settings that the files would change")
	case by != nil && by.field == "nodeSelector" && t.reportedOffline(at, rules.Error):
	default:
		t.refused = true
		finding := t.refuse(at, reason+t.adviceOn(by))
		if strings.Contains(reason, "exceeded quota") && (t.derived && t.live != nil || t.isSecret() || !t.named) {
			finding.Severity = rules.Warning
			finding.Message += "; the quota may count what this would replace"
		} else if created.ok() && t.keepsLeftovers() {
			finding.Severity = rules.Warning
			finding.Message += "; it would accept a new one, so the cause may be a field that only the live one has"
		}
		// Of one violation of Pod Security, the workload gets a warning and its Pod the refusal.
		t.answer.Findings = slices.DeleteFunc(t.answer.Findings, func(other *rules.Finding) bool {
			return by != nil && other.Rule == live.Warns && pluginBehind(other.Message) == by
		})
	}
}

func (t *trial) placeFor(by *plugin) *draft {
	switch containers := t.sent.get("spec", "containers").children(); {
	case by == nil:
		return t.sent
	case by.field == "resources" && len(containers) > 0:
		return containers[0].nearest("resources")
	case by.field == "" && !t.isPod():
		return t.sent.nearest(templatePath(t.APIVersion, t.Kind)...)
	}
	return t.sent.nearest("spec", by.field)
}

// wouldChange reports whether the files change the settings that a plugin follows.
func (t *trial) wouldChange(by *plugin) bool {
	if by != nil && by.field == "resources" {
		return t.plansNew("LimitRange", "limitranges", "limits") || t.plansNew("ResourceQuota", "resourcequotas", "hard")
	}
	planned := t.planned["Namespace"][t.namespace]
	if by == nil || by.setBy == nil || planned == nil {
		return false
	}
	current, _ := t.read("/api/v1/namespaces/" + t.namespace)
	written := planned.Root.Get("metadata").At(by.setBy...)
	return !written.Absent() && !written.Equals(text(dig(current, "metadata"), by.setBy...))
}

// plansNew reports whether the files give the namespace an object whose spec the cluster does not have yet.
func (t *trial) plansNew(kind, plural, field string) bool {
	for name, planned := range t.planned[kind] {
		if namespace, _ := planned.Root.At("metadata", "namespace").StrOr(t.namespace); namespace != t.namespace || !isSegment(name) {
			continue
		}
		current, _ := t.read("/api/v1/namespaces/" + t.namespace + "/" + plural + "/" + name)
		written := planned.Root.At("spec", field)
		if current == nil || written.Present() && !newDraft(written, nil, nil).within(dig(current, "spec", field)) {
			return true
		}
	}
	return false
}

// adviceOn adds what the server's message leaves out.
func (t *trial) adviceOn(by *plugin) string {
	if by == nil || !slices.Contains(by.setBy, index.NodeSelectorAnnotation) {
		return ""
	}
	namespace, _ := t.read("/api/v1/namespaces/" + t.namespace)
	if required := text(namespace, "metadata", "annotations", index.NodeSelectorAnnotation); required != "" {
		return fmt.Sprintf("; the annotation %s of namespace %s requires %s", index.NodeSelectorAnnotation, t.namespace, show(required))
	}
	return ""
}

// reportWarnings passes on the server's warnings, but for those that repeat a finding or may rest on a guess.
func (t *trial) reportWarnings(warnings []string) {
	for _, warning := range warnings {
		if strings.Contains(warning, standInMark) {
			continue
		}
		if match := wording().fieldPath.FindStringSubmatch(warning); match != nil {
			// A workload has had the warnings about its template.
			if at, _ := t.sent.find(match[1]); !t.derived && at.certain() && !t.reportedOffline(at, rules.Hint) {
				t.report(live.Warns, at, "the cluster warns: %s", warning)
			}
			continue
		}
		by, deprecation := pluginBehind(warning), strings.HasPrefix(warning, t.APIVersion+" "+t.Kind+" is deprecated")
		said := func(finding *rules.Finding) bool { return strings.HasSuffix(finding.Message, oneLine(warning)) }
		isDeprecation := func(finding *rules.Finding) bool { return strings.HasSuffix(finding.Rule.ID, "-api") }
		switch {
		case deprecation && slices.ContainsFunc(t.offline, isDeprecation), slices.ContainsFunc(t.answer.Findings, said):
		case !deprecation && (t.displaced || by.restsOnGuess(t.sent) || t.wouldChange(by) || by != nil && t.refused):
		case t.derived:
			t.report(live.Warns, t.placeFor(by), "the cluster warns of the Pods of this %s: %s", t.Kind, warning)
		default:
			t.report(live.Warns, t.placeFor(by), "the cluster warns: %s", warning)
		}
	}
}
