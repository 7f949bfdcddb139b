package cluster

import (
	"pulumi-k8s-lsp/internal/rules"
	"pulumi-k8s-lsp/internal/rules/apiserver/expect"
	"pulumi-k8s-lsp/internal/syntax"
)

const (
	maxEventWord = 128
	maxEventNote = 1024
)

// eventFields are the names that one API gives to the parts of an event.
type eventFields struct{ subject, controller, note string }

func checkCoreEvent(p *rules.Pass, event *syntax.Node) {
	checkEventBody(p, event, eventFields{"involvedObject", "reportingComponent", "message"})
}

func checkEvent(p *rules.Pass, event *syntax.Node) {
	expect.Required(p, event, "eventTime", "type")
	checkEventBody(p, event, eventFields{"regarding", "reportingController", "note"})
	expect.OneOf(p, event.Get("type"), "Normal", "Warning")
	expect.Required(p, event.Get("series"), "count", "lastObservedTime")
	expect.AtLeast(p, event.At("series", "count"), 2)
	for _, field := range []string{"deprecatedFirstTimestamp", "deprecatedLastTimestamp", "deprecatedCount"} {
		if value := event.Get(field); value.Scalar() && value.Text != "0" {
			expect.Forbidden(p, value, "on a new event")
		}
	}
	for _, entry := range event.Get("deprecatedSource").Entries() {
		expect.Forbidden(p, entry, "on a new event")
	}
}

func checkEventBody(p *rules.Pass, event *syntax.Node, fields eventFields) {
	own, subjects, time := event.At("metadata", "namespace"), event.At(fields.subject, "namespace"), event.Get("eventTime")
	switch {
	case !own.Filled() || !time.Known():
	case subjects.Empty() && own.Text != "default" && (time.Absent() || own.Text != "kube-system"):
		p.Report(rules.InvalidValue, own, "an event about an object with no namespace belongs in the default namespace")
	case subjects.Filled() && time.Absent() && subjects.Text != own.Text:
		p.Report(rules.InvalidValue, subjects, "namespace %s must be the event's own, %s", subjects.Show(), own.Show())
	}
	if !time.Present() {
		return
	}
	expect.Required(p, event, fields.controller, "reportingInstance", "action", "reason")
	expect.QualifiedName(p, event.Get(fields.controller))
	for _, field := range []string{"reportingInstance", "action", "reason"} {
		expect.AtMostBytes(p, event.Get(field), maxEventWord)
	}
	expect.AtMostBytes(p, event.Get(fields.note), maxEventNote)
}
