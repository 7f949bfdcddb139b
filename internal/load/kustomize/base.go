package kustomize

import (
	"slices"
	"strconv"
	"strings"

	"pulumi-k8s-lsp/internal/rules"
	"pulumi-k8s-lsp/internal/syntax"
)

// anyStep in a path stands for every item of a list, or for keys that are not known.
const anyStep = "*"

// complete makes unknown whatever some overlay writes in an object, and gives the object its later names.
func (u *use) complete(object *rules.Object) {
	root := object.Root
	name := textOf(root.At("metadata", "name"))
	for _, l := range u.overlays() {
		for _, c := range l.changes().candidates(name) {
			switch {
			case !c.selects(object.Kind, name):
			case c.patch != nil:
				mergeEntries(root, c.patch, c.patch)
			default:
				c.write(root, c.path)
			}
		}
	}
	if variables := u.owners[0].graph.variables; len(variables) > 0 {
		forgetVariables(root, variables)
	}
	// Whoever builds the folder may set a namespace from outside the workspace, as Flux and Argo CD do.
	for _, subject := range root.Get("subjects").Elements() {
		if subject.Get("namespace") == nil && subject.Get("kind").Equals("ServiceAccount") {
			supply(subject, "namespace")
		}
	}
	if name != "" {
		object.Aliases = u.aliases(name)
	}
}

// overlays returns the layers that may change the file: its owners, all above them, and their components.
func (u *use) overlays() (layers []*layer) {
	seen := map[*layer]bool{}
	add := func(more []*layer) {
		for _, l := range more {
			if !seen[l] {
				seen[l], layers = true, append(layers, l)
			}
		}
	}
	add(u.owners)
	add(u.deployers)
	for i := 0; i < len(layers); i++ {
		add(layers[i].includers)
	}
	for i := 0; i < len(layers); i++ {
		add(layers[i].components)
	}
	return layers
}

// aliases returns the first few names that prefixes and suffixes make of one.
func (u *use) aliases(name string) (names []string) {
	const maxNames, maxSteps = 8, 64
	steps := 0
	var climb func(layers []*layer, name string)
	climb = func(layers []*layer, name string) {
		for _, l := range layers {
			if steps++; steps > maxSteps || len(names) == maxNames {
				return
			}
			renamed := textOf(l.root.Get("namePrefix")) + name + textOf(l.root.Get("nameSuffix"))
			if renamed != name && !slices.Contains(names, renamed) {
				names = append(names, renamed)
			}
			climb(l.includers, renamed)
		}
	}
	climb(u.owners, name)
	return names
}

func forgetVariables(root *syntax.Node, variables map[string]bool) {
	root.Visit(func(n *syntax.Node) {
		for rest, found := n.Text, n.Kind == syntax.String; found; {
			if _, rest, found = strings.Cut(rest, "$("); found {
				name, _, _ := strings.Cut(rest[:min(len(rest), 256)], ")")
				if variables[name] {
					n.Forget()
				}
			}
		}
	})
}

// supply adds an entry that is written elsewhere, and so has no span.
func supply(mapping *syntax.Node, key string) {
	mapping.Add(&syntax.Node{Key: key, Flags: syntax.Merged})
}

// discard hides an entry that an overlay removes, even from the check of its key.
func discard(entry *syntax.Node) {
	entry.Forget()
	entry.Mark(syntax.Invalid)
}

// write makes the value at a path unknown.
func (c change) write(n *syntax.Node, path []string) {
	switch {
	case len(path) == 0 && n.Parent == nil, len(path) == 0 && c.value != "" && n.Equals(c.value):
	case len(path) == 0 && c.removes:
		discard(n)
	case len(path) == 0 || n.Kind == syntax.Null:
		n.Forget()
	case n.Kind == syntax.List:
		if len(path) == 1 {
			n.Mark(syntax.Open)
		}
		for _, item := range itemsAt(n, path[0]) {
			c.write(item, path[1:])
		}
	case n.Kind != syntax.Mapping:
	case path[0] == anyStep:
		n.Mark(syntax.Open)
	case n.Entry(path[0]) != nil:
		c.write(n.Entry(path[0]), path[1:])
	case !c.removes && (len(path) == 1 || path[len(path)-1] != "namespace"):
		supply(n, path[0])
	}
}

// itemsAt returns the items that a step selects: all, the one at a position, or those with a "field=value".
func itemsAt(list *syntax.Node, step string) []*syntax.Node {
	key, value, byField := strings.Cut(step, "=")
	switch i, err := strconv.Atoi(step); {
	case step == anyStep, byField && isPattern(value):
		return list.Items
	case byField:
		return slices.DeleteFunc(slices.Clone(list.Items), func(item *syntax.Node) bool { return !item.Get(key).Equals(value) })
	case err == nil && 0 <= i && i < len(list.Items):
		return list.Items[i : i+1]
	}
	return nil
}

// Destination gives the namespace on which all overlays agree, and one of the object's later names.
func (u *use) Destination(object *rules.Object) (to rules.Destination) {
	if len(object.Aliases) > 0 {
		to.Name = object.Aliases[len(object.Aliases)-1]
	}
	for _, l := range u.overlays() {
		for _, c := range l.changes().all {
			if c.kind == "" && slices.Equal(c.path, []string{"metadata", "namespace"}) {
				to.NamespaceUnknown = to.NamespaceUnknown || c.value == "" || to.Namespace != "" && to.Namespace != c.value
				to.Namespace = c.value
			}
		}
	}
	return to
}
