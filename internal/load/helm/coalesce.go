package helm

import (
	"cmp"
	"slices"
	"strings"

	"pulumi-k8s-lsp/internal/syntax"
)

// overlay lays values over others, as a later values file does. It reuses their nodes.
func overlay(base, over *syntax.Node) {
	base.Flags |= over.Flags & syntax.Open
	places := base.Places()
	for _, entry := range over.Items {
		switch i, found := places[entry.Key]; {
		case !found:
			base.Add(entry)
		case base.Items[i].Kind == syntax.Mapping && entry.Kind == syntax.Mapping:
			overlay(base.Items[i], entry)
		default:
			base.Items[i], entry.Parent = entry, base
		}
	}
}

// underlay gives values copies of the defaults that they leave out. A null in either removes the
// key: it stays in the tree marked as merged, which gotemplate reads as removed.
func underlay(values, defaults *syntax.Node) {
	places := values.Places()
	for _, fallback := range defaults.Entries() {
		switch i, found := places[fallback.Key]; {
		case !found:
			values.Add(withNullsRemoved(fallback.Clone()))
		case values.Items[i].Kind == syntax.Null:
			values.Items[i].Mark(syntax.Merged)
		case values.Items[i].Kind == syntax.Mapping && fallback.Kind == syntax.Mapping:
			underlay(values.Items[i], fallback)
		}
	}
}

func withNullsRemoved(node *syntax.Node) *syntax.Node {
	if node.Kind == syntax.Null {
		node.Mark(syntax.Merged)
	}
	for _, entry := range node.Entries() {
		withNullsRemoved(entry)
	}
	return node
}

// mappingIn returns the entry of a key, which it makes if there is none. It is nil if that is no mapping.
func mappingIn(parent *syntax.Node, key string) *syntax.Node {
	entry := parent.Entry(key)
	if entry == nil {
		entry = &syntax.Node{Kind: syntax.Mapping, Key: key}
		parent.Add(entry)
	} else if entry.Kind == syntax.Null {
		entry.Kind, entry.Flags = syntax.Mapping, 0
	}
	if entry.Kind != syntax.Mapping {
		return nil
	}
	return entry
}

// instance is a chart as one release uses it: under an alias, and with only the subcharts that are switched on.
type instance struct {
	*chart
	alias       string
	requirement *syntax.Node
	children    []*instance
}

// maxInstances bounds a release, since each level of aliases multiplies its subcharts.
const maxInstances = 1_000

// instantiate returns a chart with all of its subcharts. Left counts down the instances that may yet be made.
func instantiate(c *chart, alias string, requirement *syntax.Node, left *int) *instance {
	made := &instance{chart: c, alias: alias, requirement: requirement}
	add := func(subchart *chart, alias string, requirement *syntax.Node) {
		if *left--; *left >= 0 {
			made.children = append(made.children, instantiate(subchart, alias, requirement, left))
		}
	}
	for _, subchart := range c.subcharts {
		required := false
		for _, requirement := range c.requirements {
			// Helm keeps a subchart of the wrong version, but gives it no alias.
			fits := requirement.Get("alias").Empty() || isInRange(textOf(subchart.metadata.Get("version")), textOf(requirement.Get("version")))
			if textOf(requirement.Get("name")) == subchart.name() && fits {
				required = true
				add(subchart, aliasOf(requirement), requirement)
			}
		}
		if !required {
			add(subchart, subchart.name(), nil)
		}
	}
	return made
}

// instance returns the chart with every subchart, whether or not values switch it on.
func (c *chart) instance() *instance { return instantiate(c, c.name(), nil, new(maxInstances)) }

// allDefaults returns the default values of the chart and of its subcharts.
func (in *instance) allDefaults() *syntax.Node {
	values := &syntax.Node{Kind: syntax.Mapping}
	in.coalesce(values)
	return values
}

// coalesce completes values with the defaults of a chart and its subcharts, and passes the globals down.
func (in *instance) coalesce(values *syntax.Node) {
	underlay(values, in.defaults)
	for _, child := range in.children {
		own := mappingIn(values, child.alias)
		if own == nil {
			continue
		}
		if globals, passed := mappingIn(own, "global"), values.Entry("global"); globals != nil && len(passed.Entries()) > 0 {
			overlay(globals, passed.Clone())
		}
		child.coalesce(own)
		child.export(own, values)
	}
	for _, requirement := range in.absentRequirements(values, values.Get("tags")) {
		// Its defaults may add to any mapping.
		if own := mappingIn(values, aliasOf(requirement)); own != nil {
			markOpen(own)
		}
	}
}

// absentRequirements returns the dependencies that are switched on, but nowhere to be found.
func (in *instance) absentRequirements(values, tags *syntax.Node) (absent []*syntax.Node) {
	for _, requirement := range in.requirements {
		if slices.Contains(in.absent, textOf(requirement.Get("name"))) && isEnabled(requirement, values, tags) {
			absent = append(absent, requirement)
		}
	}
	return absent
}

func aliasOf(requirement *syntax.Node) string {
	return cmp.Or(textOf(requirement.Get("alias")), textOf(requirement.Get("name")))
}

// export gives a parent's values what it imports from a subchart's.
func (in *instance) export(own, parent *syntax.Node) {
	for _, item := range in.requirement.Get("import-values").Elements() {
		from, to := "exports."+textOf(item), "."
		if item.Kind == syntax.Mapping {
			from, to = textOf(item.Get("child")), textOf(item.Get("parent"))
		}
		destination := parent
		for key := range strings.FieldsFuncSeq(to, func(r rune) bool { return r == '.' }) {
			if destination != nil {
				destination = mappingIn(destination, key)
			}
		}
		if exported := own.At(strings.Split(from, ".")...); destination != nil && len(exported.Entries()) > 0 {
			underlay(destination, exported.Clone())
		}
	}
}

// prune drops the subcharts that the values switch off, and reports whether there were any.
func (in *instance) prune(values, tags *syntax.Node) (pruned bool) {
	before := len(in.children)
	in.children = slices.DeleteFunc(in.children, func(child *instance) bool { return !isEnabled(child.requirement, values, tags) })
	pruned = len(in.children) < before
	for _, child := range in.children {
		pruned = child.prune(values.Get(child.alias), tags) || pruned
	}
	return pruned
}

// isEnabled goes by the first condition that names a boolean, and failing that by the tags.
func isEnabled(requirement, values, tags *syntax.Node) bool {
	for condition := range strings.SplitSeq(textOf(requirement.Get("condition")), ",") {
		if value := values.At(strings.Split(strings.TrimSpace(condition), ".")...); value.True() || value.False() {
			return value.True()
		}
	}
	named := requirement.Get("tags").Elements()
	isOn := func(tag *syntax.Node) bool { return tags.Get(tag.Text).True() }
	isOff := func(tag *syntax.Node) bool { return tags.Get(tag.Text).False() }
	return slices.ContainsFunc(named, isOn) || !slices.ContainsFunc(named, isOff)
}

// Layered returns a copy of some values, each laid over those before. Any may be nil.
func Layered(layers []*syntax.Node) *syntax.Node {
	values := &syntax.Node{Kind: syntax.Mapping}
	for _, layer := range layers {
		if layer != nil && layer.Kind == syntax.Mapping {
			overlay(values, layer.Clone())
		}
	}
	return values
}

// configure returns a chart as some layers of values set it up, with its final values.
func configure(c *chart, layers []*syntax.Node) (root *instance, values *syntax.Node, tooLarge bool) {
	left := maxInstances
	root = instantiate(c, c.name(), nil, &left)
	merged := func() *syntax.Node {
		values := Layered(layers)
		root.coalesce(values)
		return values
	}
	// A subchart's own defaults may switch it off, and then are no part of the values.
	if values = merged(); root.prune(values, values.Get("tags")) {
		values = merged()
	}
	return root, values, left < 0
}
