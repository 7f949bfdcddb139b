package kustomize

import (
	"cmp"
	"slices"
	"strings"

	"pulumi-k8s-lsp/internal/syntax"
	"pulumi-k8s-lsp/internal/syntax/placeholder"
	"pulumi-k8s-lsp/internal/syntax/yaml"
)

const defaultFieldPath = "metadata.name"

// replaceAll applies entries that are replacements, or name files of them.
func (b *builder) replaceAll(entries []*syntax.Node) {
	for _, entry := range entries {
		if !entry.Get("path").Filled() {
			b.replace(entry)
			continue
		}
		for _, document := range b.settingsAt(entry.Get("path")) {
			if document.Kind != syntax.List {
				b.replace(document)
			}
			for _, replacement := range document.Elements() {
				b.replace(replacement)
			}
		}
	}
}

func (b *builder) replace(replacement *syntax.Node) {
	if !replacement.Present() || b.copied > maxCopied {
		return
	}
	b.nextLayer()
	// Kustomize reads these keys in any case.
	replacement = replacement.Clone()
	respell(replacement, kustomizationKind.Type().Child("replacements").Elem)
	source, literal := replacement.Get("source"), replacement.Get("sourceValue")
	if source.Absent() == literal.Absent() || replacement.Get("targets").Absent() {
		b.fail(buildFailure, replacement.Heading(), "a replacement needs targets, and either a source or a sourceValue")
		return
	}
	value := literal
	switch {
	case source.Present():
		value = b.sourceValue(source)
	case !literal.Present():
		// It may be in lines that could not be read.
		value = b.made(syntax.Unknown, "", "", replacement.Heading())
	}
	for _, target := range replacement.Get("targets").Elements() {
		b.replaceIn(target, value)
	}
}

// sourceValue returns what a replacement copies. If that cannot be told, it is unknown.
func (b *builder) sourceValue(source *syntax.Node) *syntax.Node {
	unknown := b.made(syntax.Unknown, "", "", source.Heading())
	filter, name, namespace := typeFilterOf(source), textOf(source.Get("name")), textOf(source.Get("namespace"))
	var matches []*resource
	for _, r := range b.resources {
		if r.hadID(func(i id) bool {
			return (name == "" || name == i.name) && filter.matches(i) && (namespace == "" || namespace == i.effective().namespace || i.isClusterScoped())
		}) {
			matches = append(matches, r)
		}
	}
	at := cmp.Or(source.Entry("name"), source)
	if len(matches) > 1 {
		b.fail(buildFailure, at.Mention(), "this source matches both %s and %s, so kustomize stops", matches[0].id, matches[1].id)
	} else if len(matches) == 0 && !b.open {
		b.fail(buildFailure, at.Mention(), "this source matches no object, so kustomize stops").suggest(source.Entry("name"), b.namesOf(filter.matches))
	}
	if len(matches) != 1 {
		return unknown
	}
	b.link(at, matches[0])
	fieldPath := cmp.Or(textOf(source.Get("fieldPath")), defaultFieldPath)
	walk := pathWalk{builder: b}
	found := walk.find(matches[0].root, splitFieldPath(fieldPath))
	if len(found) == 0 || found[0].Kind == syntax.Null || found[0].Kind.IsCollection() && len(found[0].Items) == 0 {
		if !walk.lost && !b.incomplete {
			b.fail(buildFailure, cmp.Or(source.Entry("fieldPath"), at).Mention(), "%s has nothing at %s, so kustomize stops", matches[0].id, fieldPath)
		}
		return unknown
	}
	value := found[0].Clone()
	if matches[0].id.kind == "Secret" && !strings.HasPrefix(fieldPath, "metadata") {
		value.Visit(func(n *syntax.Node) { n.Mark(syntax.Sensitive) })
	}
	delimiter := textOf(source.At("options", "delimiter"))
	if delimiter == "" || !value.Scalar() {
		return value
	}
	parts := strings.Split(value.Text, delimiter)
	index, _ := source.At("options", "index").IntOr(0)
	if index < 0 || index >= int64(len(parts)) {
		if !placeholder.In(value.Text) {
			b.fail(buildFailure, source.Get("options").Heading(), "the value has %d parts, so there is none at index %d and kustomize stops", len(parts), index)
		}
		return unknown
	}
	b.rewrite(value, parts[index], nil)
	return value
}

func (b *builder) replaceIn(target, value *syntax.Node) {
	if target.Get("select").Absent() {
		b.fail(buildFailure, target.Heading(), `a replacement's target needs "select"`)
		return
	}
	fieldPaths := target.Get("fieldPaths").Elements()
	if len(fieldPaths) == 0 {
		fieldPaths = []*syntax.Node{b.made(syntax.String, "", defaultFieldPath, target.Heading())}
	}
	for _, r := range b.chosenBy(target) {
		b.link(cmp.Or(target.Get("select").Entry("name"), target.Get("select").Entry("kind")), r)
		for _, fieldPath := range fieldPaths {
			walk := pathWalk{builder: b, isPattern: true}
			if target.At("options", "create").True() {
				walk.cause = fieldPath
			}
			found := walk.find(r.edit(), splitFieldPath(fieldPath.Text))
			if len(found) == 0 && !walk.lost && !b.incomplete {
				b.fail(buildFailure, fieldPath.Mention(), "%s has no field %s, so kustomize stops; to add it, set options.create", r.id, fieldPath.Text).
					see(r.nameNode().Mention(), "the object")
			}
			for _, field := range found {
				if b.mayCopy(value, fieldPath) {
					b.setField(field, value, target.Get("options"), fieldPath)
				}
			}
		}
		readAnnotationsAsText(r.root)
		b.changed(r)
	}
}

// chosenBy returns the objects that a replacement's target selects and does not reject.
func (b *builder) chosenBy(target *syntax.Node) []*resource {
	selects := b.selectorAt(target.Get("select"))
	if selects == nil {
		return nil
	}
	chosen := slices.DeleteFunc(slices.Clone(b.resources), func(r *resource) bool { return !r.hadID(selects.matchesID) || !selects.matchesMetadata(r) })
	for _, item := range target.Get("reject").Elements() {
		rejects := b.selectorAt(item)
		if rejects == nil {
			return nil
		}
		byID := slices.ContainsFunc(item.Items, func(entry *syntax.Node) bool { return !strings.HasSuffix(entry.Key, "Selector") })
		byMetadata := rejects.labels != nil || rejects.annotations != nil
		chosen = slices.DeleteFunc(chosen, func(r *resource) bool {
			return byID && r.hadID(rejects.matchesID) || byMetadata && rejects.matchesMetadata(r)
		})
	}
	return chosen
}

// setField writes a replacement's value. A scalar keeps the type that it had, where the text allows.
func (b *builder) setField(field, value, options, cause *syntax.Node) {
	former := *field
	if !value.Known() || !former.Known() && options.Get("delimiter").Filled() {
		field.Forget()
		return
	}
	copied := b.copyOf(value)
	// The text is the source's too, so no fix may change it for this field's sake.
	copied.Visit(func(n *syntax.Node) { n.Extend().Dialect = syntax.ReadOnly{} })
	copied.AddOrigin(syntax.Origin{At: cause.Mention(), Note: "copied here"})
	overwrite(field, copied)
	if !value.Scalar() || former.Kind.IsCollection() {
		return
	}
	if delimiter := textOf(options.Get("delimiter")); delimiter != "" {
		index, _ := options.Get("index").IntOr(0)
		field.Text = withPart(former.Text, delimiter, index, value.Text)
	}
	if former.Kind == syntax.String {
		field.Kind = syntax.String
	} else {
		field.Kind, field.Text = yaml.ResolveCore(field.Text)
	}
	if former.Scalar() && former.Kind != syntax.String && field.Kind == syntax.String {
		b.fail(buildFailure, cause.Mention(), "this field holds %s, and kustomize cannot put text in its place; quote the value that it replaces", former.Kind).
			see(former.Mention(), "the value")
		field.Forget()
	}
}

// withPart replaces one of the parts of a text, or adds one at either end.
func withPart(text, delimiter string, index int64, part string) string {
	parts := strings.Split(text, delimiter)
	switch {
	case index < 0:
		parts = slices.Insert(parts, 0, part)
	case index >= int64(len(parts)):
		parts = append(parts, part)
	default:
		parts[index] = part
	}
	return strings.Join(parts, delimiter)
}
