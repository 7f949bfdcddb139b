package cluster

import (
	"fmt"
	"slices"
	"strings"

	"pulumi-k8s-lsp/internal/rules"
	"pulumi-k8s-lsp/internal/rules/live"
	"pulumi-k8s-lsp/internal/schema"
	"pulumi-k8s-lsp/internal/syntax"
)

// change is one value that admission adds, replaces or removes.
type change struct {
	// at is the nearest part of what was sent.
	at *draft
	// holder is the path of keys to the mapping or list, and key that of the entry; an item has none.
	holder []string
	key    string
	// was is nil for an addition, and now for a removal.
	was, now any
}

func (c change) path() string { return strings.Trim(strings.Join(c.holder, ".")+"."+c.key, ".") }

// comparison finds what admission did in a create. The server fills in defaults
// before it records the creator's fields, and runs admission after. So a new
// field that the creator owns is a default, and one that nobody owns is admission's.
type comparison struct {
	isPod   bool
	changes []change
}

// compare takes the fields that the creator owns in got; they are empty where it owns the value as a whole.
func (c *comparison) compare(sent *draft, got any, owned fieldSet, path []string) {
	switch {
	case sent.guessed:
	case sent.kind == syntax.Mapping:
		c.compareMapping(sent, entries(got), owned, path)
	case sent.kind == syntax.List:
		for i, item := range sent.counterparts(items(got)) {
			value := items(got)[i]
			if item != nil {
				c.compare(item, value, owned.item(value), path)
			} else if !sent.open && (len(owned) == 0 || owned.item(value) == nil) {
				c.changes = append(c.changes, change{at: sent, holder: path, now: value})
			}
		}
	case len(path) > 0 && got != nil && !isZero(sent.value) && !sameScalar(sent.value, got, sent.typ):
		c.changes = append(c.changes, change{sent, path[:len(path)-1], path[len(path)-1], sent.value, got})
	}
}

func (c *comparison) compareMapping(sent *draft, got map[string]any, owned fieldSet, path []string) {
	isMap := sent.typ != nil && sent.typ.Shape == schema.Map
	for _, key := range sortedKeys(got) {
		inner, isOwned := owned.field(key)
		switch entry := sent.get(key); {
		case entry != nil && entry.node == nil && entry.kind == syntax.String && !isZero(entry.value):
			// This is a default that came with the template, or what a controller adds.
			if !sameScalar(entry.value, got[key], entry.typ) && len(path) > 0 {
				c.changes = append(c.changes, change{at: sent, holder: path, key: key, now: got[key]})
			}
		case entry != nil:
			c.compare(entry, got[key], inner, append(slices.Clip(path), key))
		case sent.open:
		case isOwned, !isMap && owned != nil && len(owned) == 0 && len(sent.items) > 0, !isMap && owned == nil && len(path) > 1:
			c.compareDefault(sent, got[key], inner, path, key)
		default:
			c.add(sent, got[key], path, key)
		}
	}
	for _, entry := range sent.items {
		if _, kept := got[entry.key]; isMap && !kept && !entry.guessed && !isZero(entry.value) {
			c.changes = append(c.changes, change{at: entry, holder: path, key: entry.key, was: entry.value})
		}
	}
}

// compareDefault looks for admission's work inside a value that began as a default.
func (c *comparison) compareDefault(at *draft, got any, owned fieldSet, path []string, key string) {
	if usual := usualValue(at, key); c.isPod && usual != nil && usual != got {
		c.add(at, got, path, key)
	}
	// An empty set may be an empty mapping or a whole one. A Pod has no whole one among its defaults.
	if owned == nil || len(owned) == 0 && !c.isPod && key != "resources" && key != "securityContext" {
		return
	}
	path = append(slices.Clip(path), key)
	for _, key := range sortedKeys(entries(got)) {
		if inner, isOwned := owned.field(key); isOwned {
			c.compareDefault(at, dig(got, key), inner, path, key)
		} else {
			c.add(at, dig(got, key), path, key)
		}
	}
}

// usualValue returns the default of a Pod's field that admission is known to overwrite, or nil.
func usualValue(holder *draft, key string) any {
	switch image := holder.get("image").text(); {
	case key == "schedulerName":
		return "default-scheduler"
	case key == "dnsPolicy":
		return "ClusterFirst"
	case key == "terminationGracePeriodSeconds":
		return int64(30)
	case key == "imagePullPolicy" && strings.Contains(image[strings.LastIndexByte(image, '/')+1:], ":") &&
		!strings.Contains(image, ":latest"):
		return "IfNotPresent"
	}
	return nil
}

// add records each scalar and item of a new value.
func (c *comparison) add(at *draft, value any, path []string, key string) {
	inner := append(slices.Clip(path), key)
	switch value := value.(type) {
	case nil:
	case map[string]any:
		for _, key := range sortedKeys(value) {
			c.add(at, value[key], inner, key)
		}
	case []any:
		for _, item := range value {
			c.changes = append(c.changes, change{at: at, holder: inner, now: item})
		}
	default:
		c.changes = append(c.changes, change{at: at, holder: path, key: key, now: value})
	}
}

// routine gives the starts of the paths at which the server fills in every object of a kind.
var routine = map[string][]string{
	"Pod": {
		"spec.serviceAccount", "spec.preemptionPolicy", "metadata.annotations.kubernetes.io/limit-ranger",
		"metadata.annotations.container.apparmor.security.beta.kubernetes.io/", "spec.containers.securityContext.appArmorProfile",
		"spec.initContainers.securityContext.appArmorProfile",
	},
	"Service":                   {"spec.clusterIP", "spec.ipFamil", "spec.ports.nodePort", "spec.healthCheckNodePort"},
	"Job":                       {"spec.selector", "spec.template.metadata.labels.", "metadata.labels."},
	"DaemonSet":                 {"metadata.annotations.deprecated.daemonset."},
	"Namespace":                 {"spec.finalizers", "metadata.labels.kubernetes.io/metadata.name"},
	"PersistentVolume":          {"metadata.finalizers"},
	"PersistentVolumeClaim":     {"metadata.finalizers", "spec.dataSource"},
	"VolumeAttributesClass":     {"metadata.finalizers"},
	"CertificateSigningRequest": {"spec.username", "spec.uid", "spec.groups", "spec.extra"},
	"Node":                      {"spec.taints"},
	// No value of a Secret is shown, whoever added it.
	"Secret": {"data", "stringData"},
}

func (t *trial) isRoutine(c change) bool {
	path, kind := c.path(), t.sent.get("kind").text()
	starts := func(start string) bool { return strings.HasPrefix(path, start) }
	switch {
	case starts("status."), path == "metadata.name", path == "metadata.namespace", slices.ContainsFunc(routine[kind], starts):
		return true
	case slices.ContainsFunc(serverSet, func(key string) bool { return starts("metadata." + key) }):
		return true
	case strings.Contains(fmt.Sprint(c.now), standInMark):
		return true
	case !t.isPod():
		// The server writes out some numbers and strings even where they are not set.
		return c.was == nil && (c.now == int64(0) || c.now == "")
	case path == "spec.tolerations":
		return text(c.now, "effect") == "NoExecute" && dig(c.now, "tolerationSeconds") != nil &&
			slices.Contains([]string{"node.kubernetes.io/not-ready", "node.kubernetes.io/unreachable"}, text(c.now, "key"))
	}
	// The server turns matchLabelKeys into expressions.
	return path == "spec.priority" || strings.Contains(path, ".labelSelector.") ||
		strings.HasPrefix(text(c.now, "name"), "kube-api-access-")
}

// affectsScheduling reports whether a change has a say in where a Pod runs.
func (c change) affectsScheduling() bool {
	return slices.ContainsFunc(append(slices.Clip(c.holder), c.key), func(key string) bool {
		return slices.Contains([]string{
			"nodeSelector", "nodeName", "affinity", "tolerations", "topologySpreadConstraints", "schedulerName", "schedulingGates",
			"priorityClassName", "runtimeClassName", "overhead", "requests",
		}, key)
	})
}

// reportChanges gives one finding for each place and source.
func (t *trial) reportChanges(created any) {
	found := comparison{isPod: t.isPod()}
	managers := managersOf(created)
	if own := slices.IndexFunc(managers, func(m manager) bool { return m.name == ownName }); own >= 0 {
		found.compare(t.sent, created, managers[own].fields, nil)
	} else {
		// An object with only a name has no record, nor has one from some aggregated servers. Metadata has no defaults.
		found.compare(t.sent.get("metadata"), dig(created, "metadata"), nil, []string{"metadata"})
	}

	type group struct {
		at     *syntax.Node
		source source
	}
	var order []group
	grouped := map[group][]change{}
	for _, c := range slices.DeleteFunc(found.changes, t.isRoutine) {
		g := group{c.at.written(), t.sourceOf(c, created)}
		if g.source.doubtful || t.displaced && !g.source.clusterWide {
			continue
		}
		grouped[g] = append(grouped[g], c)
		if len(grouped[g]) == 1 {
			order = append(order, g)
		}
	}
	for _, g := range order {
		changes, subject := grouped[g], "this "+t.Kind
		if t.derived {
			subject = "each Pod"
		}
		finding := t.report(live.AddsField, changes[0].at, "in %s, the cluster %s; %s", subject, t.describe(changes), g.source.text)
		if !slices.ContainsFunc(changes, func(c change) bool { return c.was != nil || c.affectsScheduling() }) {
			finding.As(rules.Info)
		}
	}
}

// describe words changes, such as: adds pool=gpu, zone=a to nodeSelector.
func (t *trial) describe(changes []change) string {
	var phrases, added []string
	for i, c := range changes {
		holder := t.spell(c)
		switch {
		case c.now == nil:
			phrases = append(phrases, fmt.Sprintf("removes %s from %s", c.key, holder))
		case c.was != nil && c.at.isMasked():
			phrases = append(phrases, "changes "+c.key)
		case c.was != nil:
			phrases = append(phrases, fmt.Sprintf("changes %s from %s to %s", c.key, show(c.was), show(c.now)))
		default:
			added = append(added, t.showAdded(c))
			if last := i == len(changes)-1; last || changes[i+1].was != nil || t.spell(changes[i+1]) != holder {
				phrases, added = append(phrases, fmt.Sprintf("adds %s to %s", listFirst(added), holder)), nil
			}
		}
	}
	if last := len(phrases) - 1; last > 0 {
		phrases[last] = "and " + phrases[last]
	}
	return strings.Join(phrases, ", ")
}

// spell names a change's holder from the place of its finding, as the user would write it.
func (t *trial) spell(c change) string {
	at, depth := c.at, 0
	for at.node == nil && at.parent != nil {
		at = at.parent
	}
	for d := at; d.parent != nil; d = d.parent {
		if d.parent.kind == syntax.Mapping {
			depth++
		}
	}
	var names []string
	for _, key := range c.holder[max(min(depth, len(c.holder)-1), 0):] {
		names = append(names, t.Root.Dialect().Spell(c.at.written(), key))
	}
	if name := at.get("name").text(); name != "" && at.parent != nil && at.parent.kind == syntax.List {
		if depth >= len(c.holder) {
			return syntax.Quote(name)
		}
		return strings.Join(names, ".") + " of " + syntax.Quote(name)
	}
	if len(names) == 0 {
		return "the object"
	}
	return strings.Join(names, ".")
}

// showAdded gives only the name of a named item: an injected container or variable may hold a credential.
func (t *trial) showAdded(c change) string {
	switch name := text(c.now, "name"); {
	case c.key != "" && t.isSecret():
		return c.key
	case c.key != "":
		return c.key + "=" + show(c.now)
	case text(c.now, "image") != "":
		return fmt.Sprintf("%s (%s)", show(name), show(text(c.now, "image")))
	case name != "":
		return show(name)
	}
	return show(c.now)
}

func (d *draft) isMasked() (masked bool) {
	d.visit(func(part *draft) { masked = masked || part.node.Is(syntax.Sensitive|syntax.Secret) })
	return masked
}
