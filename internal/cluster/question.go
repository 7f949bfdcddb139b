package cluster

import (
	"cmp"
	"errors"
	"fmt"
	"net/http"
	"strings"

	"pulumi-k8s-lsp/internal/engine"
	"pulumi-k8s-lsp/internal/rules"
	"pulumi-k8s-lsp/internal/rules/live"
	"pulumi-k8s-lsp/internal/schema"
	"pulumi-k8s-lsp/internal/syntax"
)

// question is the check of one object against the cluster.
type question struct {
	*survey
	*engine.Subject
	object   *draft
	endpoint *endpoint
	// name is the one that is sent. If named is false, the real one may differ, and no live object is looked for.
	name  string
	named bool
	// namespace is the one that is sent. If displaced is true, it stands in for one that is unknown or yet to be made.
	namespace string
	displaced bool
	// live is the object in the cluster, or nil.
	live any

	answer *engine.Answer
	// offline are the findings that the object has already, and secrets the texts that no message may repeat.
	offline []*rules.Finding
	secrets []string
	// notes say what could not be asked, denied which permissions are missing, and failures what else went wrong.
	notes, denied, failures []string
}

// serverSet are the parts of metadata that an export has, and that no tool sends.
var serverSet = []string{
	"creationTimestamp", "deletionGracePeriodSeconds", "deletionTimestamp",
	"generation", "managedFields", "resourceVersion", "selfLink", "uid",
}

func (s *survey) newQuestion(subject *engine.Subject) *question {
	var t *schema.Type
	if subject.Schema != nil {
		t = subject.Schema.Type()
	}
	q := &question{survey: s, Subject: subject, object: newDraft(subject.Root, t, subject.Destination.Resolve)}
	q.answer = &engine.Answer{Report: subject.Report, Type: rules.TypeName{APIVersion: subject.APIVersion, Kind: subject.Kind}}
	q.answer.Extent = subject.Root.Span.Location()
	q.readOffline()
	if q.object.kind != syntax.Mapping {
		return q
	}
	q.object.set("apiVersion", subject.APIVersion)
	q.object.set("kind", subject.Kind)
	q.object.remove("status")
	metadata := q.object.ensure("metadata", syntax.Mapping)
	metadata.remove(serverSet...)

	to := subject.Destination
	q.name = cmp.Or(to.Name, metadata.get("name").text())
	q.named = to.Name == "" && isSegment(q.name)
	if q.name == "" {
		q.name = metadata.get("generateName").text() + standInMark
		metadata.open = metadata.open || !metadata.knows("name")
	}
	q.namespace = cmp.Or(to.Namespace, metadata.get("namespace").text())
	// A chart goes where it is installed, and only the user can say where that is.
	installed := subject.Origin == rules.Template && s.namespaceChosen &&
		(metadata.get("namespace") == nil || strings.Contains(metadata.get("namespace").node.Span.Text(), ".Release.Namespace"))
	q.displaced = to.NamespaceUnknown || q.namespace == "" && !metadata.knows("namespace") && !installed
	if q.displaced || q.namespace == "" {
		q.namespace = s.defaultNamespace
	}
	metadata.set("name", q.name)
	return q
}

func (q *question) title() string {
	if q.named || q.Destination.Name != "" {
		return q.Kind + " " + show(q.name)
	}
	return q.Kind
}

func (q *question) isSecret() bool { return q.APIVersion == "v1" && q.Kind == "Secret" }

func (q *question) ask() {
	if !q.locate() || !q.readLive() {
		return
	}
	own := &trial{question: q, sent: q.object, endpoint: q.endpoint}
	admitted := own.run()
	if q.live != nil {
		q.compareWithLive()
	}
	if own.refused || q.ctx.Err() != nil {
		return
	}
	if pod := q.podOf(admitted); pod != nil {
		(&trial{question: q, sent: pod, endpoint: pods, derived: true}).run()
	}
}

// locate finds the object's endpoint, and reports whether the object can be sent there.
func (q *question) locate() bool {
	var err error
	q.endpoint, err = q.endpointOf(q.APIVersion, q.Kind)
	switch {
	case err != nil:
		q.fail(fmt.Errorf("cannot list the kinds of %s: %w", q.APIVersion, err))
	case q.endpoint == nil && q.defines(q.Subject):
		q.note("the CRD is not in the cluster yet")
	case q.endpoint == nil && q.Origin == rules.Template:
		q.note("the cluster does not serve the kind, which the template may leave out")
	case q.endpoint == nil:
		q.answer.Judged = true
		if !q.hasOfflineError() {
			q.report(live.Refuses, nil, "the cluster does not serve %s in %s", show(q.Kind), show(q.APIVersion))
		}
	case !q.endpoint.stored:
		q.note("the kind is not stored, so it has no dry run")
	case q.object.kind != syntax.Mapping || q.object.get("metadata").kind != syntax.Mapping || !isSegment(q.namespace):
		q.note("too little of the object is known")
	case !q.endpoint.namespaced:
		q.namespace, q.displaced = "", false
		q.object.get("metadata").remove("namespace")
		return true
	default:
		q.settleNamespace()
		return true
	}
	return false
}

// settleNamespace moves the object to the context's namespace if its own cannot be asked yet.
func (q *question) settleNamespace() {
	if q.displaced {
		q.note("the namespace is unknown, so its admission was not asked")
	} else if q.creates("Namespace", q.namespace) {
		// Without permission to look, the dry run itself tells.
		if found, err := q.read("/api/v1/namespaces/" + q.namespace); found == nil && err == nil {
			q.displace()
		}
	}
	q.object.get("metadata").set("namespace", q.namespace)
}

func (q *question) displace() {
	q.note("the namespace %s does not exist yet, so its admission was not asked", show(q.namespace))
	q.namespace, q.displaced = q.defaultNamespace, true
	q.object.get("metadata").set("namespace", q.namespace)
}

// readLive reports whether it could tell if the object exists.
func (q *question) readLive() bool {
	if !q.named || q.displaced || q.isSecret() {
		return true
	}
	var err error
	q.live, err = q.get(q.ctx, q.endpoint.path(q.namespace)+"/"+q.name)
	if err == nil || hasCode(err, http.StatusNotFound) {
		return true
	}
	q.fail(q.stopOnOutage(err))
	return false
}

func (q *question) note(format string, args ...any) {
	q.notes = append(q.notes, fmt.Sprintf(format, args...))
}

// fail records what kept the question from being answered. The survey itself reports an outage, once.
func (q *question) fail(err error) {
	if _, isOutage := errors.AsType[outage](err); isOutage {
		return
	}
	if answer, ok := errors.AsType[*reply](err); ok && answer.lacking() != "" {
		q.denied = append(q.denied, answer.lacking())
	} else {
		q.failures = append(q.failures, q.scrub(err.Error()))
	}
}
