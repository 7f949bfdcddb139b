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

// judge turns a rejection into a finding, a failure of the run, or a note. created is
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
		t.judgeAdmission(answer, created)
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

// isExpectedRefusal reports whether a validation error is expected, from an offline error or an outdated CRD, and notes why.
func (t *trial) isExpectedRefusal() bool {
	switch {
	case t.hasOfflineError():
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
	if t.isExpectedRefusal() {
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
	t.refused = len(unknown) > 0 || t.sent.certain()
	if !t.refused {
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
		// A CRD's rule about changes may have any wording.
		isCustom := t.Schema == nil || t.Schema.Custom
		switch onCreate := slices.ContainsFunc(created.causes(), confirms); {
		case !onCreate && (isAboutChange(cause) || isCustom && (!t.keepsLeftovers() || exact && at.kind == syntax.String)):
			t.judgeChange(cause, at, exact)
		case !onCreate:
			t.note("the server refused an apply, perhaps only for fields that the file no longer sets")
		case t.isExpectedRefusal():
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
	switch cause.Type {
	case metav1.CauseTypeFieldValueInvalid, metav1.CauseTypeFieldValueNotSupported, metav1.CauseTypeTypeInvalid, metav1.CauseTypeTooLong:
		return at.kind == syntax.String && at.node != nil && at.parent.certain() && at.parent.key != "metadata"
	}
	return false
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
	finding := t.report(live.Refuses, at, "the cluster refuses this change to the live %s: %s: %s",
		t.Kind, cause.Field, strings.TrimPrefix(reason, "Forbidden: "))
	if t.Origin == rules.Resource {
		finding.Severity = rules.Warning
		finding.Message += "; Pulumi has to replace it"
	}
}
