package kustomize

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"pulumi-k8s-lsp/internal/syntax"
	"pulumi-k8s-lsp/internal/syntax/placeholder"
)

// applyOperations applies a JSON patch to one object. It stops at the first operation that fails.
func (b *builder) applyOperations(r *resource, list *syntax.Node) {
	b.nextLayer()
	r.rememberID()
	root := r.edit()
	// Kustomize keeps notes of its own there while it builds, so a patch always finds annotations.
	if metadata := root.Entry("metadata"); metadata.Present() && metadata.Kind == syntax.Mapping && metadata.Get("annotations").Absent() {
		b.mappingAt(metadata, "annotations", list.Heading())
	}
	for _, operation := range list.Items {
		if !b.applyOperation(r, operation) {
			b.unpatched, b.broken = append(b.unpatched, r.id.kind), true
			break
		}
	}
	readAnnotationsAsText(root)
	b.changed(r)
}

// slot is the place that a JSON pointer leads to.
type slot struct {
	parent *syntax.Node
	step
	// index is that of the value among the parent's items, or their number if it has none there.
	index int
}

func (s slot) value() *syntax.Node {
	if s.index < len(s.parent.Items) {
		return s.parent.Items[s.index]
	}
	return nil
}

// slotAt follows a pointer as far as its last step, and reports whether the parent of that exists.
func (b *builder) slotAt(r *resource, pointer *syntax.Node) (slot, bool) {
	steps := stepsOf(pointer)
	if len(steps) == 0 || placeholder.In(pointer.Text) {
		return slot{}, false
	}
	node := r.root
	for i, s := range steps {
		found := slot{node, s, len(node.Items)}
		switch position, err := strconv.Atoi(s.key); {
		case node.Kind == syntax.Mapping:
			if at := slices.IndexFunc(node.Items, func(entry *syntax.Node) bool { return entry.Key == s.key }); at >= 0 {
				found.index = at
			}
		case s.key == "-" && i == len(steps)-1:
		case err == nil && -len(node.Items) <= position && position <= len(node.Items):
			if found.index = position; position < 0 {
				found.index += len(node.Items)
			}
		default:
			b.failAt(r, found)
			return found, false
		}
		if i == len(steps)-1 {
			return found, true
		}
		if node = found.value(); node != nil && !node.Known() {
			return found, false
		}
		if node == nil || !node.Kind.IsCollection() {
			b.failAt(r, found)
			return found, false
		}
	}
	return slot{}, false
}

// failAt reports a step of a pointer that leads nowhere in an object.
func (b *builder) failAt(r *resource, at slot) {
	// An earlier change that could not be read may have added it.
	if b.incomplete {
		return
	}
	where := cmp.Or(at.parent.PathFrom(r.root), "its top level")
	lack := "nothing under " + syntax.Quote(at.key) + " in " + where
	if at.parent.Kind == syntax.List {
		lack = fmt.Sprintf("no item %s in %s, which has %d", syntax.Quote(at.key), where, len(at.parent.Items))
	}
	b.fail(invalidPatch, at.at, "the %s %s has %s, so kustomize stops", r.id.kind, syntax.Quote(r.id.name), lack).
		see(at.parent.Heading(), "the path gets this far")
}

// valueAt is slotAt for a value that must exist.
func (b *builder) valueAt(r *resource, pointer *syntax.Node) (slot, bool) {
	found, ok := b.slotAt(r, pointer)
	if ok && found.value() == nil {
		b.failAt(r, found)
		return found, false
	}
	return found, ok
}

// applyOperation leaves one of the wrong form to the patch's own check.
func (b *builder) applyOperation(r *resource, operation *syntax.Node) bool {
	pointer, op := operation.Get("path"), textOf(operation.Get("op"))
	value := b.made(syntax.Null, "", "", operation.Heading())
	if written := operation.Entry("value"); written != nil {
		value = b.copyOf(written)
	}
	switch op {
	case "add", "replace":
		return b.insert(r, pointer, value, op == "replace")
	case "remove":
		found, ok := b.valueAt(r, pointer)
		if ok {
			b.remove(found, pointer)
		}
		return ok
	case "move", "copy":
		found, ok := b.slotAt(r, operation.Get("from"))
		if ok && op == "move" {
			found, ok = b.valueAt(r, operation.Get("from"))
		}
		if !ok || found.value() != nil && !b.mayCopy(found.value(), pointer) {
			return false
		}
		if found.value() != nil {
			value = found.value().Clone()
		}
		if op == "move" {
			b.remove(found, operation.Get("from"))
		}
		return b.insert(r, pointer, value, false)
	case "test":
		found, ok := b.slotAt(r, pointer)
		if ok && (!found.value().Absent() || !value.Absent()) && (found.value() == nil || !syntax.Equal(found.value(), value)) {
			b.fail(invalidPatch, pointer.Mention(), "the %s %s has another value here, so this test fails and kustomize stops", r.id.kind, syntax.Quote(r.id.name))
			return false
		}
		return ok
	}
	return false
}

func (b *builder) remove(at slot, cause *syntax.Node) {
	at.parent.Items = slices.Delete(at.parent.Items, at.index, at.index+1)
	b.noteRemoval(at.parent, cause)
}

// insert adds a value, or replaces one. Kustomize lets a key that is absent be replaced too.
func (b *builder) insert(r *resource, pointer, value *syntax.Node, replaces bool) bool {
	at, ok := b.slotAt(r, pointer)
	if !ok {
		return false
	}
	value.Parent = at.parent
	if at.parent.Kind == syntax.Mapping {
		value.Key, value.KeySpan = at.key, at.at
		put(at.parent, value)
		return true
	}
	value.Key, value.KeySpan = "", syntax.Span{}
	switch {
	case replaces && at.value() == nil:
		b.failAt(r, at)
		return false
	case replaces:
		at.parent.Items[at.index] = value
	case strings.HasPrefix(at.key, "-") && at.key != "-":
		// A negative position counts the gaps from the end.
		at.parent.Items = slices.Insert(at.parent.Items, at.index+1, value)
	default:
		at.parent.Items = slices.Insert(at.parent.Items, at.index, value)
	}
	return true
}
