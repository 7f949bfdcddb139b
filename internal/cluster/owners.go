package cluster

import (
	"fmt"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/util/json"

	"pulumi-k8s-lsp/internal/engine"
	"pulumi-k8s-lsp/internal/rules"
	"pulumi-k8s-lsp/internal/rules/live"
	"pulumi-k8s-lsp/internal/syntax"
)

// fieldSet is a part of an entry of managedFields. It is nil for a value that
// is not owned, and empty for one that is owned as a whole.
type fieldSet map[string]any

func (s fieldSet) field(key string) (inner fieldSet, owned bool) {
	inner = entries(s["f:"+key])
	return inner, inner != nil
}

// item returns the set of an item of a list, which is named by its keys or its value.
func (s fieldSet) item(value any) fieldSet {
	for name, inner := range s {
		var identity any
		if len(name) > 2 && json.Unmarshal([]byte(name[2:]), &identity) == nil && madeUp(identity, nil).within(value) {
			return entries(inner)
		}
	}
	return nil
}

type manager struct {
	name, subresource string
	applies           bool
	fields            fieldSet
}

func managersOf(object any) (all []manager) {
	for _, entry := range items(object, "metadata", "managedFields") {
		all = append(all, manager{
			text(entry, "manager"), text(entry, "subresource"), text(entry, "operation") == "Apply", entries(entry, "fieldsV1"),
		})
	}
	return all
}

func (m manager) String() string {
	if m.subresource != "" {
		return fmt.Sprintf("%s (through %s)", syntax.Quote(m.name), m.subresource)
	}
	return syntax.Quote(m.name)
}

// deploys reports whether a manager is one of the tools that deploy such files.
func (q *question) deploys(m manager) bool {
	isPulumi := strings.HasPrefix(m.name, "pulumi-kubernetes") || strings.HasPrefix(m.name, "pulumi-resource-kubernetes")
	return m.subresource == "" && (isPulumi || q.Origin != rules.Resource && slices.Contains(manifestManagers, m.name))
}

// manifestManagers are the field managers of the tools that deploy manifests and charts.
var manifestManagers = []string{
	"kubectl", "kubectl-client-side-apply", "kubectl-last-applied", "kubectl-create", "kubectl-replace", "before-first-apply",
	"helm", "helm-controller", "kustomize-controller", "argocd-controller", "argocd-application-controller",
}

// applier returns the manager to apply as. Only under the deploying tool's own name does a field that has left the file go away.
func (q *question) applier() string {
	for _, m := range managersOf(q.live) {
		if m.applies && q.deploys(m) && m.name != "kubectl-last-applied" {
			return m.name
		}
	}
	return ownName
}

// keepsLeftovers reports whether our apply, unlike the real one, keeps the live fields that have left the file.
func (q *question) keepsLeftovers() bool { return q.applier() == ownName }

// ownedField is a written field, with its live value and who owns that.
type ownedField struct {
	at     *draft
	value  any
	owners []manager
}

// ownedFields pairs the smallest parts that can be owned with the live object. Each manager's fields are those at d.
func ownedFields(d *draft, value any, managers []manager) (all []ownedField) {
	if value == nil {
		return nil
	}
	if d.kind == syntax.String || len(managers) > 0 && !slices.ContainsFunc(managers, func(m manager) bool { return len(m.fields) > 0 }) {
		return []ownedField{{d, value, managers}}
	}
	descend := func(child *draft, value any, step func(fieldSet) fieldSet) {
		var owners []manager
		for _, m := range managers {
			if m.fields = step(m.fields); m.fields != nil {
				owners = append(owners, m)
			}
		}
		all = append(all, ownedFields(child, value, owners)...)
	}
	if d.kind == syntax.Mapping {
		for _, entry := range d.items {
			descend(entry, dig(value, entry.key), func(s fieldSet) fieldSet { return entries(s["f:"+entry.key]) })
		}
		return all
	}
	for i, item := range d.counterparts(items(value)) {
		if own := items(value)[i]; item != nil {
			descend(item, own, func(s fieldSet) fieldSet { return s.item(own) })
		}
	}
	return all
}

// differs reports whether deploying would certainly change the value.
func (h ownedField) differs() bool {
	grown := h.at.kind == syntax.Mapping && h.at.typ != nil && h.at.typ.Elem != nil && len(entries(h.value)) > len(h.at.items)
	return h.at.certain() && (grown || !h.at.within(h.value))
}

// compareWithLive records each field's live value, and reports those that another manager owns.
func (q *question) compareWithLive() {
	managers := managersOf(q.live)
	owned, total := map[string][]ownedField{}, 0
	for _, h := range ownedFields(q.object, q.live, managers) {
		if h.at.node == nil {
			continue
		}
		q.record(h.at, h.value, h.owners)
		total += min(len(h.owners), 1)
		// Two managers share a value for as long as they agree on it.
		if shared := slices.ContainsFunc(h.owners, q.deploys); shared && !h.differs() {
			continue
		}
		for _, m := range h.owners {
			if !q.deploys(m) {
				owned[m.String()] = append(owned[m.String()], h)
			}
		}
	}
	for _, owner := range sortedKeys(owned) {
		mayDeploy := !slices.ContainsFunc(managers, q.deploys) && 2*len(owned[owner]) > total
		q.reportOwner(owner, owned[owner], mayDeploy)
	}
}

// reportOwner reports each field that differs, or if none does, the first.
func (q *question) reportOwner(owner string, held []ownedField, mayDeploy bool) {
	differing := slices.DeleteFunc(slices.Clone(held), func(h ownedField) bool { return !h.differs() })
	for _, h := range differing {
		value := "another value"
		if !h.at.isMasked() && h.at.kind != syntax.List {
			value = show(h.value)
		}
		finding := q.report(live.FieldOwner, h.at,
			"the field manager %s owns %s, and has set it to %s; a server-side apply by any other manager conflicts",
			owner, q.nameOf(h.at), value)
		if mayDeploy {
			finding.As(rules.Info)
		}
	}
	if len(differing) == 0 {
		var names []string
		for _, h := range held {
			names = append(names, q.nameOf(h.at))
		}
		q.report(live.FieldOwner, held[0].at, "the field manager %s owns %s; a change here would conflict with it",
			owner, listFirst(names)).As(rules.Info)
	}
}

func (q *question) nameOf(d *draft) string { return d.node.PathFrom(q.Root) }

// record keeps the live value of a field, and of those within it, for the editor.
func (q *question) record(d *draft, value any, owners []manager) {
	if d.node == nil || value == nil {
		return
	}
	field := engine.LiveField{Key: d.node.KeySpan.Location()}
	if d.kind == syntax.String {
		field.Value = d.node.Span.Location()
	}
	// An unknown value may be a secret that the program fetches.
	if !d.isMasked() && (d.certain() || !d.isWithin("env")) {
		field.Shown = q.scrub(show(value))
	}
	for _, m := range owners {
		field.Managers = append(field.Managers, strings.TrimSpace(m.name+" "+m.subresource))
	}
	q.answer.Live = append(q.answer.Live, field)
	if d.kind == syntax.Mapping {
		for _, entry := range d.items {
			q.record(entry, dig(value, entry.key), owners)
		}
	}
	for i, item := range d.counterparts(items(value)) {
		if item != nil {
			q.record(item, items(value)[i], owners)
		}
	}
}

func (d *draft) isWithin(key string) bool {
	return d != nil && (d.key == key || d.parent.isWithin(key))
}
