package operator

import (
	"strconv"
	"strings"
	"time"

	"pulumi-k8s-lsp/internal/rules"
	"pulumi-k8s-lsp/internal/syntax"
)

// minResync is what the controller raises any shorter interval to, in seconds.
const minResync = 60

func (w *workspace) checkSchedule() {
	resync := w.stack.Get("resyncFrequencySeconds")
	if seconds, known := resync.Int(); known && seconds < minResync && seconds != 0 {
		report(w.pass, resyncTooLow, resync, "the operator raises %d to %d, the shortest time between resyncs; write %[2]d or more",
			seconds, minResync).
			Fix("Change to 60", resync.Set(minResync))
	}
	for _, prerequisite := range w.stack.Get("prerequisites").Elements() {
		checkDuration(w.pass, prerequisite.At("requirement", "succeededWithinDuration"))
	}
	w.checkPrerequisites()
	template := w.stack.At("updateTemplate", "spec")
	checkDuration(w.pass, template.Get("ttlAfterCompleted"))
	for _, field := range setAmong(template, "type", "workspaceName", "stackName") {
		w.pass.ReportKey(updateTemplateOverride, field,
			"this %s replaces the operator's own in every Update, previews and the final destroy included; remove it", w.pass.Name(field)).
			Suggest("Remove "+w.pass.Name(field), field.Remove())
	}
}

func checkDuration(p *rules.Pass, node *syntax.Node) {
	text, known := node.Str()
	if _, err := time.ParseDuration(text); !known || err == nil {
		return
	}
	meant := ""
	if days, err := strconv.ParseUint(strings.TrimSuffix(text, "d"), 10, 16); err == nil && strings.HasSuffix(text, "d") {
		meant = strconv.FormatUint(24*days, 10) + "h"
	} else if isNumber(text) {
		meant = text + "s"
	}
	report(p, durationInvalid, node,
		"%s is not a duration in h, m and s, so the operator cannot decode this %s, which can hold up every other; %s",
		node.Show(), p.Object.Kind, didYouMean(meant, "write it like 1h30m")).SuggestValue(node, meant)
}
