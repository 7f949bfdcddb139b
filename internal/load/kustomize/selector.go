package kustomize

import (
	"cmp"
	"regexp"

	"k8s.io/apimachinery/pkg/labels"

	"pulumi-k8s-lsp/internal/syntax"
	"pulumi-k8s-lsp/internal/syntax/placeholder"
)

// compileWhole returns the test for a regular expression that must match a whole text. An empty one matches any.
func compileWhole(pattern string) func(text string) bool {
	if pattern == "" {
		return func(string) bool { return true }
	}
	if !isPattern(pattern) {
		// Only a dot can be special here, and names are full of them.
		return func(text string) bool {
			if len(text) != len(pattern) {
				return false
			}
			for i := range len(text) {
				if text[i] != pattern[i] && pattern[i] != '.' {
					return false
				}
			}
			return true
		}
	}
	compiled, err := regexp.Compile("^(?:" + pattern + ")$")
	return func(text string) bool { return err == nil && compiled.MatchString(text) }
}

// selector chooses objects, as the target of a patch or a replacement does.
type selector struct {
	group, version, kind, name, namespace func(string) bool
	// labels and annotations are nil if they are not asked about.
	labels, annotations labels.Selector
}

// selectorAt reads a selector, and returns nil for one that kustomize refuses or that some tool has yet to fill in.
func (b *builder) selectorAt(node *syntax.Node) *selector {
	valid := true
	check := func(field *syntax.Node, what string, err error) {
		if valid = valid && err == nil; err != nil && !placeholder.In(field.Text) {
			b.fail(buildFailure, field.Mention(), "%s is not %s, so kustomize stops", field.Show(), what)
		}
	}
	pattern := func(key string) func(string) bool {
		text := textOf(node.Get(key))
		if isPattern(text) {
			_, err := regexp.Compile(text)
			check(node.Get(key), "a regular expression", err)
		}
		return compileWhole(text)
	}
	requirements := func(key string) labels.Selector {
		if textOf(node.Get(key)) == "" {
			return nil
		}
		parsed, err := labels.Parse(node.Get(key).Text)
		check(node.Get(key), "a selector", err)
		return parsed
	}
	s := &selector{
		group: pattern("group"), version: pattern("version"), kind: pattern("kind"), name: pattern("name"), namespace: pattern("namespace"),
		labels: requirements("labelSelector"), annotations: requirements("annotationSelector"),
	}
	if !valid || !node.Present() || node.Kind != syntax.Mapping {
		b.incomplete = true
		return nil
	}
	return s
}

func (s *selector) matchesType(i id) bool {
	return s.kind(i.kind) && s.group(i.group) && s.version(i.version)
}

func (s *selector) matchesID(i id) bool {
	return s.matchesType(i) && s.name(i.name) && s.namespace(i.effective().namespace)
}

func (s *selector) matchesMetadata(r *resource) bool {
	satisfies := func(wanted labels.Selector, key string) bool {
		if wanted == nil {
			return true
		}
		pairs := labels.Set{}
		for _, entry := range r.root.At("metadata", key).Entries() {
			pairs[entry.Key] = entry.Text
		}
		return wanted.Matches(pairs)
	}
	return satisfies(s.labels, "labels") && satisfies(s.annotations, "annotations")
}

// matchesForPatch goes by an object's first name and namespace, and by its present ones.
func (s *selector) matchesForPatch(r *resource) bool {
	first := r.originalID()
	return (s.name(r.id.name) || s.name(first.name)) && s.matchesType(r.id) &&
		(s.namespace(r.id.effective().namespace) || s.namespace(first.effective().namespace)) && s.matchesMetadata(r)
}

// selected returns the objects that a patch's target chooses, and warns if there are none.
func (b *builder) selected(target *syntax.Node) (chosen []*resource) {
	s := b.selectorAt(target)
	if s == nil {
		return nil
	}
	for _, r := range b.resources {
		if s.matchesForPatch(r) {
			chosen = append(chosen, r)
			b.link(cmp.Or(target.Entry("name"), target.Entry("kind"), target), r)
		}
	}
	name := target.Get("name")
	isSpecific := textOf(name) != "" && !isPattern(name.Text)
	switch {
	case len(chosen) > 0 || !b.expectsMatches():
	case isSpecific:
		b.fail(noEffect, name.Mention(), "this target matches no object, so its patch changes nothing").suggest(name, b.namesOf(s.matchesType))
	// Flux and Argo CD often hand the same rule, as for every Ingress, to all that they deploy.
	case !b.isDeployer:
		b.fail(noEffect, target.Heading(), "this target matches no object, so its patch changes nothing")
	}
	return chosen
}

// expectsMatches reports whether an entry that matches nothing is a mistake. A component is written for many builds.
func (b *builder) expectsMatches() bool { return !b.open && !b.isComponent() }

// namesOf returns the first names of the objects of some types.
func (b *builder) namesOf(test func(id) bool) (names []string) {
	// Comparing many misses with many objects would be quadratic.
	const maxSuggestions = 100
	if len(b.failures) > maxSuggestions {
		return nil
	}
	for _, r := range b.resources {
		if test(r.id) {
			names = append(names, r.originalID().name)
		}
	}
	return names
}
