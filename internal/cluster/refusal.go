package cluster

import (
	"fmt"
	"net/http"
	"slices"
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"pulumi-k8s-lsp/internal/rules"
	"pulumi-k8s-lsp/internal/rules/live"
	"pulumi-k8s-lsp/internal/syntax"
)

const (
	noteUncertain = "the server refused a dry run, perhaps only for the stand-ins of unknown values"
	noteFaulty    = "admission was not asked, since the object has errors"
)

// judge sorts a "no" into a finding, a failure of the run, or a note. Created is
// the answer to a create, which for a live object is not the one being judged.
func (t *trial) judge(answer, created *reply) {
	kind, name := answer.missing()
	switch {
	case answer.refusesDryRuns():
		t.fail(fmt.Errorf("a webhook refuses dry runs: %s", t.reason(answer)))
	case answer.lacking() != "" && t.displaced:
		// The permission is one for the stand-in namespace, which the user need not have.
	case answer.lacking() != "":
		t.fail(answer)
	case answer.isUnreadable():
		t.judgeUnreadable(answer, created)
	case len(answer.causes()) > 0:
		t.judgeCauses(answer, created)
	case kind != "" && (t.creates(kind, name) || kind == "ServiceAccount" && name == "default"):
		t.note("the %s %s does not exist yet, so admission was not asked", kind, show(name))
	case strings.Contains(answer.status.Message, "status unknown for quota"):
		t.fail(fmt.Errorf("the server cannot judge yet: %s", t.reason(answer)))
	case answer.isDenial(), kind != "", answer.code == http.StatusRequestEntityTooLarge,
		answer.code == http.StatusForbidden && answer.status.Reason == metav1.StatusReasonForbidden:
		t.judgeAdmission(answer)
	default:
		t.fail(fmt.Errorf("the server failed on a dry run: %s", t.reason(answer)))
	}
}

// reason returns why the server said no, with no name that we made up.
func (t *trial) reason(answer *reply) string {
	reason := answer.reason()
	for {
		before, after, found := strings.Cut(reason, t.madeUpName()+"-")
		if !found {
			return reason
		}
		reason = before + t.name + "-…" + strings.TrimLeft(after, "abcdefghijklmnopqrstuvwxyz0123456789")
	}
}

func (t *trial) refuse(at *draft, reason string) *rules.Finding {
	t.answer.Judged = true
	if t.derived {
		return t.report(live.Refuses, at, "the cluster refuses the Pods of this %s: %s", t.Kind, reason)
	}
	return t.report(live.Refuses, at, "the cluster refuses this %s: %s", t.Kind, reason)
}

// excused reports whether the server's verdict on the object's form is no news, and notes why.
func (t *trial) excused() bool {
	switch {
	case t.faulty():
		t.note(noteFaulty)
	case t.defines(t.Subject) && t.Schema != nil && t.Schema.Custom:
		t.note("the server refused a dry run by a CRD that the files would replace")
	default:
		return false
	}
	t.refused = true
	return true
}

func (t *trial) judgeUnreadable(answer, created *reply) {
	if t.excused() {
		return
	}
	// A create names each unknown field, where an apply names only the first.
	if created.isUnreadable() {
		answer = created
	}
	unknown := wording().strict.FindAllStringSubmatch(answer.status.Message, -1)
	for _, match := range unknown {
		at, _ := t.sent.find(match[1])
		if finding := t.refuse(at, match[0]); at.node != nil && at.node.KeySpan.Source != nil {
			finding.Location = at.node.KeySpan.Location()
		}
	}
	if t.refused = len(unknown) > 0 || t.sent.certain(); !t.refused {
		t.note(noteUncertain)
	} else if len(unknown) == 0 {
		t.refuse(t.sent, t.reason(answer))
	}
}

func (t *trial) judgeCauses(answer, created *reply) {
	for _, cause := range answer.causes() {
		at, exact := t.sent.find(cause.Field)
		said := cause.Message
		if cause.Field != "" && cause.Field != "<nil>" {
			said = cause.Field + ": " + said
		}
		confirms := func(other metav1.StatusCause) bool { return other.Message == cause.Message }
		switch onCreate := slices.ContainsFunc(created.causes(), confirms); {
		case !onCreate && (isAboutChange(cause) || t.Schema == nil && created.ok() || t.Schema != nil && t.Schema.Custom):
			t.judgeChange(cause, at, exact)
		case !onCreate:
			t.note("the server refused an apply, perhaps only for fields that the file no longer sets")
		case t.excused():
		case t.derived && exact && t.reportedOffline(at, rules.Warning):
		case (!t.named || t.displaced) && strings.Contains(cause.Message, "already allocated"):
			t.note("a port or address is taken, perhaps by this very object")
		case t.sent.certain() && (t.named || cause.Field != "metadata.name") || exact && standsAlone(cause, at):
			t.refused = true
			t.refuse(at, said)
		default:
			t.note(noteUncertain)
		}
	}
}

// standsAlone reports whether a cause is about one written value, with no guess beside it.
func standsAlone(cause metav1.StatusCause, at *draft) bool {
	return at.kind == syntax.String && at.node != nil && at.parent.certain() && at.parent.key != "metadata" &&
		slices.Contains([]metav1.CauseType{metav1.CauseTypeFieldValueInvalid, metav1.CauseTypeFieldValueNotSupported, metav1.CauseTypeTypeInvalid, metav1.CauseTypeTooLong}, cause.Type)
}

// judgeChange reports what the live object cannot be changed to.
func (t *trial) judgeChange(cause metav1.StatusCause, at *draft, exact bool) {
	if exact && !at.certain() || at.guessed || at.open {
		t.note(noteUncertain)
		return
	}
	// The server repeats the whole value, or adds a diff of it.
	reason, _, _ := strings.Cut(cause.Message, "\n")
	if cut := strings.LastIndex(reason, ": "); cut >= 0 && strings.HasPrefix(reason, "Invalid value: ") {
		reason = reason[cut+len(": "):]
	}
	t.answer.Judged = true
	finding := t.report(live.Refuses, at, "the cluster refuses this change to the live %s: %s: %s", t.Kind, cause.Field, strings.TrimPrefix(reason, "Forbidden: "))
	if t.Origin == rules.Resource {
		finding.Severity = rules.Warning
		finding.Message += "; Pulumi has to replace it"
	}
}

// plugin is a part of the server's own admission.
type plugin struct {
	// phrases are how its refusals can be told.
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

const namespaceSelector = "scheduler.alpha.kubernetes.io/node-selector"

// An unknown value of a selector or class is left out, which can spare a Pod a refusal but never cause one.
var plugins = []plugin{
	{phrases: []string{"node label selector"}, field: "nodeSelector", setBy: []string{"annotations", namespaceSelector}},
	{phrases: []string{"conflict: runtimeClass.scheduling.nodeSelector"}, field: "nodeSelector", clusterWide: true},
	{phrases: []string{"RuntimeClass"}, field: "runtimeClassName", reads: []string{"overhead", "runtimeClassName"}, clusterWide: true},
	{phrases: []string{"PriorityClass"}, field: "priorityClassName", reads: []string{"priority", "priorityClassName", "preemptionPolicy"}, clusterWide: true},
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
		hides := (d.open || d.guessed) && slices.ContainsFunc(p.reads, func(key string) bool { return d.typ.Field(key) != nil && d.get(key) == nil })
		rests = rests || hides || slices.Contains(p.reads, d.key) && !d.certain()
	})
	return rests
}

func (t *trial) judgeAdmission(answer *reply) {
	reason := t.reason(answer)
	if kind, name := answer.missing(); kind == "Namespace" {
		if t.refused = true; !t.displaced {
			t.refuse(t.sent.nearest("metadata", "namespace"), fmt.Sprintf("there is no namespace %s, and these files do not create it", show(name)))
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

// wouldChange reports whether the files change what a plugin goes by.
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
	if by == nil || !slices.Contains(by.setBy, namespaceSelector) {
		return ""
	}
	namespace, _ := t.read("/api/v1/namespaces/" + t.namespace)
	if demanded := text(namespace, "metadata", "annotations", namespaceSelector); demanded != "" {
		return fmt.Sprintf("; the annotation %s of namespace %s demands %s", namespaceSelector, t.namespace, show(demanded))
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
		case !deprecation && (t.displaced || by.restsOnGuess(t.sent) || by != nil && t.refused):
		case t.derived:
			t.report(live.Warns, t.placeFor(by), "the cluster warns of the Pods of this %s: %s", t.Kind, warning)
		default:
			t.report(live.Warns, t.placeFor(by), "the cluster warns: %s", warning)
		}
	}
}
