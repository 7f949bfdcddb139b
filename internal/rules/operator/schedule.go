package operator

import (
	"slices"
	"strconv"
	"strings"
	"time"

	"pulumi-k8s-lsp/internal/index"
	"pulumi-k8s-lsp/internal/rules"
	"pulumi-k8s-lsp/internal/syntax"
)

// minResync is what the controller raises any shorter interval to, in seconds.
const minResync = 60

func (w *workspace) checkSchedule() {
	resync := w.stack.Get("resyncFrequencySeconds")
	if seconds, known := resync.Int(); known && seconds < minResync && seconds != 0 {
		report(w.pass, resyncTooLow, resync, "the operator raises %d to %d, the shortest time between resyncs; write %[2]d or more", seconds, minResync).
			Fix("Change to 60", resync.Set(minResync))
	}
	for _, prerequisite := range w.stack.Get("prerequisites").Elements() {
		checkDuration(w.pass, prerequisite.At("requirement", "succeededWithinDuration"))
	}
	w.checkPrerequisites()
	template := w.stack.At("updateTemplate", "spec")
	checkDuration(w.pass, template.Get("ttlAfterCompleted"))
	for _, field := range setAmong(template, "type", "workspaceName", "stackName") {
		w.pass.ReportKey(updateTemplateOverride, field, "this %s replaces the operator's own in every Update, previews and the final destroy included; remove it", w.pass.Name(field)).
			Suggest("Remove "+w.pass.Name(field), field.Remove())
	}
	w.checkOldFields()
}

func (w *workspace) checkOldFields() {
	for _, field := range setAmong(w.stack, "expectNoRefreshChanges", "retryOnUpdateConflict") {
		if w.release > v1 {
			w.pass.ReportKey(fieldIgnored, field, "%s has no effect since operator 2.0; remove it", w.pass.Name(field)).
				Fix("Remove "+w.pass.Name(field), field.Remove())
		}
	}
	for _, field := range setAmong(w.stack, "accessTokenSecret", "envs", "envSecrets", "gitAuthSecret") {
		instead := "envRefs"
		switch {
		case field.Key == "accessTokenSecret":
			instead = "envRefs." + tokenVariable
		case field.Key == "gitAuthSecret":
			instead = "gitAuth"
		case w.release > v1:
			instead = "envRefs or workspaceTemplate.spec.envFrom"
		}
		if field.Key == "envs" && w.release >= v21 {
			instead += " (it lists ConfigMaps; ESC environments go in environment)"
		}
		w.pass.ReportKey(fieldDeprecated, field, "%s is deprecated; use %s", w.pass.Name(field), instead)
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
	suggest(report(p, durationInvalid, node, "%s is not a duration in h, m and s, so the operator cannot decode this %s, which can hold up every other; %s",
		node.Show(), p.Object.Kind, didYouMean(meant, "write it like 1h30m")), node, meant)
}

func (w *workspace) checkPrerequisites() {
	own, _ := w.pass.Object.Root.At("metadata", "name").Str()
	for _, prerequisite := range w.stack.Get("prerequisites").Elements() {
		name := prerequisite.Get("name")
		if text, _ := name.Str(); text == "" || own == "" {
			continue
		} else if text == own {
			report(w.pass, prerequisiteCycle, name, "this Stack is its own prerequisite, so it waits forever")
		} else if last, edge := w.wayBack(text, own); last != nil {
			report(w.pass, prerequisiteCycle, name, "%s in turn waits for %s, so neither ever runs; remove one prerequisite of the cycle", name.Show(), syntax.Quote(own)).
				SeeAt(last.Locate(edge.NameAt), "Stack %s closes the cycle here", syntax.Quote(last.Name))
		}
	}
}

// maxFollowed bounds the Stacks that are searched for one cycle.
const maxFollowed = 512

// wayBack follows prerequisites from start, and returns the Stack and the entry that lead to this one.
func (w *workspace) wayBack(start, own string) (*index.Object, *index.Reference) {
	type step struct{ name, namespace, from string }
	path := w.pass.Source.Path
	queue, seen := []step{{start, w.namespace, path}}, map[string]bool{start: true}
	for i := 0; i < min(len(queue), maxFollowed); i++ {
		found := w.index.Find(index.Stack, queue[i].namespace, queue[i].name, queue[i].from)
		if len(found.Objects) == 0 {
			continue
		}
		stack, namespace := found.Objects[0], queue[i].namespace
		if namespace == "" {
			namespace = stack.Namespace
		}
		for j := range stack.References {
			edge := &stack.References[j]
			if edge.Target != index.Stack || seen[edge.Name] || len(found.Objects) > 1 && !found.All(func(o *index.Object) bool { return waitsFor(o, edge.Name) }) {
				continue
			}
			if edge.Name != own {
				queue, seen[edge.Name] = append(queue, step{edge.Name, namespace, stack.Path}), true
			} else if w.index.Find(index.Stack, namespace, own, stack.Path).All(func(o *index.Object) bool { return o.Path == path || waitsFor(o, start) }) {
				return stack, edge
			}
		}
	}
	return nil, nil
}

func waitsFor(stack *index.Object, name string) bool {
	return slices.ContainsFunc(stack.References, func(r index.Reference) bool { return r.Target == index.Stack && r.Name == name })
}

var updateTypes = []string{"up", "preview", "refresh", "destroy"}

func checkUpdate(p *rules.Pass, root *syntax.Node) {
	const choices = "use up, preview, refresh or destroy"
	spec := root.Get("spec")
	checkDuration(p, spec.Get("ttlAfterCompleted"))
	typ := spec.Get("type")
	switch text, known := typ.Str(); {
	case spec == nil:
		reportAtName(p, updateTypeInvalid, "an Update without spec.type fails; %s", choices)
	case typ.Absent():
		p.ReportKey(updateTypeInvalid, spec, "an Update without a type fails; %s", choices)
	case known && !slices.Contains(updateTypes, text):
		nearest := rules.Nearest(text, updateTypes)
		suggest(report(p, updateTypeInvalid, typ, "an Update of type %s fails; %s", typ.Show(), didYouMean(nearest, choices)), typ, nearest)
	}
	owners := root.At("metadata", "ownerReferences")
	mayControl := func(owner *syntax.Node) bool { return !owner.Get("controller").NotTrue() }
	if owners.Complete() && !slices.ContainsFunc(owners.Elements(), mayControl) {
		reportAtName(p, updateNoOwner, "the operator cancels an Update that nothing controls; add its Workspace to ownerReferences, with controller: true")
	}
}
