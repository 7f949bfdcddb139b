package kustomize

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"pulumi-k8s-lsp/internal/syntax"
)

// image is a reference, taken apart as kustomize does.
type image struct{ name, tag, digest string }

func splitImage(text string) (parts image) {
	// A colon before the first slash belongs to a port.
	host := max(strings.IndexByte(text, '/'), 0)
	rest, digest, _ := strings.Cut(text[host:], "@")
	rest, tag, _ := strings.Cut(rest, ":")
	return image{text[:host] + rest, tag, digest}
}

func (i image) String() string {
	text := i.name
	if i.tag != "" {
		text += ":" + i.tag
	}
	if i.digest != "" {
		text += "@" + i.digest
	}
	return text
}

// changedBy returns what an entry of images makes of an image.
func (i image) changedBy(entry *syntax.Node) image {
	text := func(key string) string { return textOf(entry.Get(key)) }
	i.name = cmp.Or(text("newName"), i.name)
	switch {
	case text("newTag") != "" || text("digest") != "":
		i.tag, i.digest = text("newTag"), text("digest")
	case text("tagSuffix") != "":
		i.tag, i.digest = i.tag+text("tagSuffix"), ""
	}
	return i
}

var plainTagAndDigest = regexp.MustCompile(`^(:[\w.{}-]*)?(@[a-zA-Z0-9.+_-]+:[\w.{}-]*)?$`)

// imageMatcher returns the test for an entry's name, which is a regular expression.
func imageMatcher(name string) func(text string) bool {
	matchesName := compileWhole(name)
	return func(text string) bool {
		if rest, found := strings.CutPrefix(text, name); found && plainTagAndDigest.MatchString(rest) {
			return true
		}
		bare := splitImage(text).name
		return matchesName(bare) && plainTagAndDigest.MatchString(text[len(bare):])
	}
}

// imagesIn returns the image of every container at any depth, and the fields that specs name.
func imagesIn(r *resource, specs []fieldSpec) (found []*syntax.Node) {
	if r.id.kind == "CustomResourceDefinition" {
		return nil
	}
	r.root.Visit(func(n *syntax.Node) {
		if n.Kind == syntax.List && (n.Key == "containers" || n.Key == "initContainers") {
			found = append(found, fieldsAt(n, []string{"image"})...)
		}
	})
	for _, spec := range specs {
		if spec.matches(r.id) {
			found = append(found, slices.DeleteFunc(fieldsAt(r.root, spec.path), func(n *syntax.Node) bool { return slices.Contains(found, n) })...)
		}
	}
	return slices.DeleteFunc(found, func(n *syntax.Node) bool { return n.Kind != syntax.String })
}

func (b *builder) setImage(entry *syntax.Node, specs []fieldSpec) {
	name := entry.Get("name")
	if textOf(name) == "" {
		return
	}
	b.nextLayer()
	matches, matched := imageMatcher(name.Text), false
	var others []string
	for _, r := range b.resources {
		images := imagesIn(r, specs)
		if !slices.ContainsFunc(images, func(n *syntax.Node) bool { return matches(n.Text) }) {
			for _, n := range images {
				others = append(others, splitImage(n.Text).name)
			}
			continue
		}
		matched = true
		r.edit()
		for _, n := range imagesIn(r, specs) {
			if matches(n.Text) {
				b.rewrite(n, splitImage(n.Text).changedBy(entry).String(), entry)
			}
		}
	}
	if !matched && b.expectsMatches() {
		b.fail(noEffect, name.Mention(), "no container has the image %s, so this entry changes nothing", name.Show()).suggest(name, others)
	}
}
