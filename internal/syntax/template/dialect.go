package template

import (
	"strings"

	"pulumi-k8s-lsp/internal/syntax"
	"pulumi-k8s-lsp/internal/syntax/yaml"
)

// dialect edits YAML only where no action changes what the edit means.
type dialect struct {
	yaml.Dialect
	outline *outline
}

// Rename changes the key in every branch that sets it.
func (d dialect) Rename(entry *syntax.Node, field string) (edits []syntax.Edit) {
	if entry.Kind != syntax.Choice {
		return d.Dialect.Rename(entry, field)
	}
	for i, alternative := range entry.Items {
		if i == 0 || alternative.KeySpan != entry.Items[i-1].KeySpan {
			edits = append(edits, d.Dialect.Rename(alternative, field)...)
		}
	}
	return edits
}

// Remove deletes an entry or item that is written once.
func (d dialect) Remove(entry *syntax.Node) []syntax.Edit {
	if entry == nil || entry.Slot().Kind == syntax.Choice && len(entry.Slot().Items) > 1 {
		return nil
	}
	return d.vet(entry, d.Dialect.Remove(entry))
}

// Insert adds entries at the end of a mapping.
func (d dialect) Insert(mapping *syntax.Node, entries syntax.Pairs) []syntax.Edit {
	if !mapping.Known() {
		return nil
	}
	return d.vet(mapping, d.Dialect.Insert(mapping, entries))
}

// Append adds an item at the end of a list.
func (d dialect) Append(list *syntax.Node, value any) []syntax.Edit {
	return d.vet(list, d.Dialect.Append(list, value))
}

// Wrap turns a value into a list of that one value.
func (d dialect) Wrap(value *syntax.Node) []syntax.Edit {
	if !value.Settled() {
		return nil
	}
	return d.vet(value, d.Dialect.Wrap(value))
}

// Move takes entries to another mapping in the same branch.
func (d dialect) Move(entries []*syntax.Node, destination *syntax.Node, path []string) []syntax.Edit {
	edits := d.Dialect.Move(entries, destination, path)
	if d.vet(destination, edits) == nil {
		return nil
	}
	return d.vet(entries[0], edits)
}

// vet returns the edits if they all lie in the subject's branch, and none meets an action that shapes lines.
func (d dialect) vet(subject *syntax.Node, edits []syntax.Edit) []syntax.Edit {
	if len(edits) == 0 {
		return nil
	}
	own := d.outline.branchAt(entryStart(subject.Slot()))
	for _, edit := range edits {
		// A variable may not be declared where the text goes.
		usesVariable := strings.Contains(edit.Text, "{{") && strings.Contains(edit.Text, "$")
		if edit.Path == "" || usesVariable || d.outline.branchAt(edit.Start) != own || !d.isClear(edit.Start, edit.End) {
			return nil
		}
	}
	return edits
}

// isClear reports whether a range holds only actions that print within a line,
// and the lines next to it cannot be continued by one.
func (d dialect) isClear(start, end int) bool {
	o := d.outline
	text, i := o.source.Text, o.nextAction(start)
	if i > 0 && o.actions[i-1].trimAfter && strings.TrimSpace(text[o.actions[i-1].end:start]) == "" {
		return false
	}
	for ; i < len(o.actions) && o.actions[i].start < end; i++ {
		a := &o.actions[i]
		if a.start < start || a.end > end || a.role != prints || a.leads || a.trimAfter || strings.Contains(a.code, "indent") {
			return false
		}
	}
	// Only the ends of blocks may follow directly, and then only the end of the document.
	for closed := false; ; i, closed = i+1, true {
		if i == len(o.actions) {
			rest := strings.TrimSpace(text[end:])
			return !closed || rest == "" || strings.HasPrefix(rest, "---")
		}
		if gap := strings.TrimSpace(text[end:o.actions[i].start]); gap != "" && !isComment(gap) {
			return !closed || strings.HasPrefix(gap, "---")
		}
		if o.actions[i].role != closes {
			return false
		}
		end = o.actions[i].end
	}
}

func isComment(text string) bool {
	for line := range strings.Lines(text) {
		if line = strings.TrimSpace(line); line != "" && line[0] != '#' {
			return false
		}
	}
	return true
}
