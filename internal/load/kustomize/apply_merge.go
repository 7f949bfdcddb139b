package kustomize

import (
	"cmp"
	"slices"
	"strings"

	"pulumi-k8s-lsp/internal/merge"
	"pulumi-k8s-lsp/internal/schema"
	"pulumi-k8s-lsp/internal/syntax"
)

// applyPatch applies an entry that has a patch of either sort, in a file or in the text of inline.
func (b *builder) applyPatch(entry, inline *syntax.Node) {
	patches := b.patchesOf(entry.Get("path"), inline)
	target := entry.Get("target")
	for _, patch := range patches {
		switch {
		case patch.Kind == syntax.List && target.Absent():
			// The kustomization's own check reports an inline one.
			if b.incomplete = true; !inline.Present() {
				b.fail(invalidPatch, entry.Get("path").Heading(), `a JSON patch needs a "target"`)
			}
		case patch.Kind == syntax.List:
			for _, r := range b.selected(target) {
				for _, operation := range patch.Items {
					b.link(operation.Entry("path"), r)
				}
				b.applyOperations(r, patch)
			}
		case target.Absent():
			b.mergeIntoNamed(patch, entry.Get("options"))
		case len(patches) > 1:
			b.fail(invalidPatch, target.Heading(), "a target can have only one merge patch, but this has %d; give each an entry of its own", len(patches))
		case b.isMergePatch(patch):
			b.mergeInto(b.selected(target), patch, entry.Get("options"))
		}
	}
}

// patchesOf returns the documents of the file that one node names, or else of the other's text.
func (b *builder) patchesOf(file, inline *syntax.Node) (patches []*syntax.Node) {
	wasOpen := b.open
	b.open = false
	if file.Filled() {
		patches = b.documentsAt(file)
	} else {
		patches = b.documentsIn(inline)
	}
	b.incomplete = b.incomplete || b.open
	b.open = wasOpen
	var flattened []*syntax.Node
	for _, patch := range patches {
		if strings.HasSuffix(textOf(patch.Get("kind")), "List") && patch.Entry("items") != nil {
			flattened = append(flattened, patch.Get("items").Elements()...)
		} else {
			flattened = append(flattened, patch)
		}
	}
	return flattened
}

// applyMergePatches applies a list whose items are patches, or the names of their files.
func (b *builder) applyMergePatches(items []*syntax.Node) {
	for _, item := range items {
		file, inline := item, (*syntax.Node)(nil)
		if isInline(item.Text) {
			file, inline = nil, item
		}
		for _, patch := range b.patchesOf(file, inline) {
			b.mergeIntoNamed(patch, nil)
		}
	}
}

// isMergePatch reports a document that kustomize cannot read as one.
func (b *builder) isMergePatch(patch *syntax.Node) bool {
	named := idOf(patch)
	switch {
	case patch.Kind == syntax.List:
		b.fail(invalidPatch, patch.Heading(), "this is a JSON patch; list it under patches, with a target")
	case patch.Kind != syntax.Mapping:
		b.fail(invalidPatch, patch.Mention(), "a patch is an object or a list of operations, not %s; to name a file, use path", patch.Kind)
	case named.kind == "" || named.name == "":
		b.fail(invalidPatch, patch.Heading(), "a merge patch needs a kind and a metadata.name, even with a target")
	default:
		return true
	}
	b.incomplete = true
	return false
}

// mergeIntoNamed applies a merge patch to the one object that it names.
func (b *builder) mergeIntoNamed(patch, options *syntax.Node) {
	if !b.isMergePatch(patch) {
		return
	}
	named := idOf(patch)
	wanted := named.effective()
	var matches []*resource
	for _, r := range b.resources {
		if r.hadID(func(i id) bool { return i.name == wanted.name && i.effective() == wanted }) {
			matches = append(matches, r)
		}
	}
	name := patch.At("metadata", "name")
	if len(matches) != 1 && !b.open {
		b.unpatched = append(b.unpatched, named.kind)
	}
	switch {
	case len(matches) == 1:
		b.mergeInto(matches, patch, options)
	case len(matches) > 1:
		b.fail(invalidPatch, name.Mention(), "%d objects are or were the %s, so kustomize cannot tell which to patch; add a target", len(matches), named)
	case !b.open:
		b.reportUnmatched(patch, named)
	}
}

// reportUnmatched says which part of a patch's header keeps it from its object.
func (b *builder) reportUnmatched(patch *syntax.Node, named id) {
	const stops = "so this patch matches nothing and kustomize stops"
	name := patch.At("metadata", "name")
	for _, r := range b.resources {
		if !r.hadID(func(i id) bool { return i.name == named.name && i.kind == named.kind }) {
			continue
		}
		var f *failure
		if r.id.group != named.group || r.id.version != named.version {
			at := cmp.Or(patch.Entry("apiVersion"), patch.Entry("kind"))
			f = b.fail(invalidPatch, at.Mention(), "the %s %s has the apiVersion %s, %s", named.kind, name.Show(), r.root.Get("apiVersion").Show(), stops)
		} else {
			at := cmp.Or(patch.Get("metadata").Entry("namespace"), name)
			where := "has no namespace"
			if r.id.namespace != "" {
				where = "is in the namespace " + syntax.Quote(r.id.namespace)
			}
			f = b.fail(invalidPatch, at.Mention(), "the %s %s %s here, %s", named.kind, name.Show(), where, stops)
		}
		f.see(r.nameNode().Mention(), "the object")
		return
	}
	b.fail(invalidPatch, name.Mention(), "there is no %s, %s", named, stops).suggest(name, b.namesOf(func(i id) bool { return i.kind == named.kind }))
}

func (b *builder) mergeInto(chosen []*resource, patch, options *syntax.Node) {
	b.nextLayer()
	if merge.DirectiveOf(patch) == "delete" {
		b.byID = nil
		b.resources = slices.DeleteFunc(b.resources, func(r *resource) bool { return slices.Contains(chosen, r) })
		return
	}
	mayRename, mayChangeKind := options.Get("allowNameChange").True(), options.Get("allowKindChange").True()
	merger := b.merger()
	for _, r := range chosen {
		b.link(patch.At("metadata", "name"), r)
		if mayRename || mayChangeKind {
			r.rememberID()
		}
		own := b.copyOf(patch)
		readAsKustomize(own)
		// The patch's header only finds the object.
		dropEntries(own, func(key string) bool { return key == "apiVersion" || key == "kind" && !mayChangeKind })
		dropEntries(own.Get("metadata"), func(key string) bool { return key == "namespace" || key == "name" && !mayRename })
		root := r.edit()
		if merge.DirectiveOf(patch) == "replace" {
			dropEntries(root, func(key string) bool { return key != "apiVersion" && key != "kind" && key != "metadata" })
		}
		t := mergeTypeOf(r.id)
		merge.DropRepeats(root, t)
		merger.Into(root, own, t)
		b.changed(r)
	}
}

func dropEntries(mapping *syntax.Node, test func(key string) bool) {
	if mapping.Present() && mapping.Kind == syntax.Mapping {
		mapping.Items = slices.DeleteFunc(mapping.Items, func(entry *syntax.Node) bool { return test(entry.Key) })
	}
}

// mergeTypeOf returns nil for a custom kind, whose lists kustomize replaces.
func mergeTypeOf(i id) *schema.Type {
	kind := schema.Bundled(schema.Newest).Kind(strings.TrimPrefix(i.group+"/"+i.version, "/"), i.kind)
	if kind == nil || kind.Custom {
		return nil
	}
	return kind.Type()
}

func (b *builder) merger() *merge.Merger {
	merger := &merge.Merger{
		PatchFirst: true,
		Removed:    b.noteRemoval,
		// Repeating a value leaves it the base's, where a mistake in it is then reported.
		Ignores: func(base, patch *syntax.Node) bool {
			return base != nil && patch.Scalar() && base.Kind == patch.Kind && base.Text == patch.Text
		},
		Replacing: func(base, patch *syntax.Node) {
			isQuoted := base.Style == syntax.SingleQuoted || base.Style == syntax.DoubleQuoted
			switch {
			case base.Present() && patch.Present() && base.Kind != patch.Kind && (base.Kind.IsCollection() || patch.Kind.IsCollection()):
				b.fail(invalidPatch, patch.Mention(), "this is %s, but it patches %s, so kustomize stops", patch.Kind, base.Kind).see(base.Mention(), "what it patches")
			case isQuoted && patch.Scalar() && patch.Kind != syntax.String:
				// The value takes on the quotes of the one that it replaces.
				b.quoted = append(b.quoted, patch.Span.Location())
				patch.Kind, patch.Text, patch.Style = syntax.String, patch.Span.Text(), base.Style
			}
		},
		Keyless: func(item *syntax.Node, key string) {
			b.incomplete = true
			f := b.fail(invalidPatch, item.Heading(), "this item needs %q; without it, kustomize drops it and the other items of the list that it patches", key)
			// Dropping them all may be just what a list of deletions is for.
			f.silent, f.isWarning = true, merge.DirectiveOf(item) == "delete"
		},
		HalfKeyed: func(base, patch *syntax.Node, key string) {
			b.fail(noEffect, patch.Heading(), "kustomize ignores this item, since only one of it and the item that it patches gives %q; give it in both", key).
				see(base.Heading(), "the item that it patches")
		},
	}
	if b.hasCustomSchema {
		merger.FallbackKey = "name"
	}
	return merger
}
