package yaml

import (
	"slices"
	"strings"

	"pulumi-k8s-lsp/internal/syntax"
)

// above returns the value that was read back values ago, if it is an entry whose key starts at column.
func (p *parser) above(back, column int) *syntax.Node {
	if back > len(p.stack) {
		return nil
	}
	if entry := p.stack[len(p.stack)-back]; entry.KeySpan.Source != nil && columnOf(p.text, entry.KeySpan.Start) == column {
		return entry
	}
	return nil
}

func (p *parser) opensAt(node *syntax.Node, kind syntax.Kind, column int) bool {
	return node != nil && node.Kind == kind && node.Style == syntax.Block && node.Extra == nil && columnOf(p.text, node.Span.Start) == column
}

// followsScalarItem reports whether the last value read is a plain item that starts at column.
func (p *parser) followsScalarItem(column int) bool {
	if len(p.stack) == 0 {
		return false
	}
	last := p.stack[len(p.stack)-1]
	return last.KeySpan.Source == nil && last.Scalar() && columnOf(p.text, last.Span.Start) == column
}

// lostFirstDash reports a dash at pos that follows a mapping which looks like its list's first item.
func (p *parser) lostFirstDash(indent int) bool {
	first := p.above(1, indent)
	if !p.atIndicator('-') || !p.opensAt(first, syntax.Mapping, p.column()+2) {
		return false
	}
	problem := p.fail(p.span(p.pos, p.pos+1), `this list item follows keys; if those are the first item, they need a "-" too`)
	problem.Other = first.Heading()
	if len(first.Items) > 0 {
		problem.Other = first.Items[0].KeySpan
	}
	problem.FixTitle, problem.Fix = `Add the missing "-"`, p.dashBefore(first.Span.Start)
	first.Mark(syntax.Invalid)
	return true
}

func (p *parser) dashBefore(key int) []syntax.Edit {
	if !strings.HasSuffix(p.text[:key], "  ") {
		return nil
	}
	return []syntax.Edit{p.span(key-2, key-1).Replace("-")}
}

// badIndentation reports the line at pos, which is deeper than its collection at indent, and skips what belongs to it.
func (p *parser) badIndentation(indent int) {
	if p.lostFirstDash(indent) {
		p.skipDeeper(indent)
		return
	}
	column, at, start := p.column(), p.keyOrLine(), lineStart(p.text, p.pos)
	last := p.above(1, indent)
	if last != nil && column == indent+2 && len(last.Key) > 1 && last.KeySpan.Text() == last.Key && last.Key[0] == '-' {
		problem := p.fail(last.KeySpan, `a list item needs a space after its "-"`)
		problem.FixTitle, problem.Fix = "Insert a space", []syntax.Edit{last.KeySpan.Replace("- " + last.Key[1:])}
		last.Mark(syntax.Invalid)
		p.skipDeeper(indent)
		return
	}
	if last != nil && p.fellOut(indent, column) {
		problem := p.fail(at, "bad indentation: the key above has %d spaces, but the keys around it have %d", indent, column)
		problem.Other = last.KeySpan
		problem.FixTitle, problem.Fix = "Indent the key above", p.shift(lineStart(p.text, last.KeySpan.Start), writtenEnd(last), column-indent)
		last.Mark(syntax.Invalid)
		p.stack[len(p.stack)-2].Mark(syntax.Open)
		p.skipDeeper(indent)
		return
	}
	problem := p.fail(at, "bad indentation: %d spaces line up with no key or item above; the next level out has %d", column, indent)
	isKey := !p.atIndicator('-')
	p.skipDeeper(indent)
	if last != nil && last.Scalar() && isKey {
		problem.FixTitle, problem.Fix = "Line it up with the key above", p.shift(start, p.lastEnd, indent-column)
	}
}

// fellOut reports whether the last entry at indent interrupts the keys, at column, of the entry before it.
func (p *parser) fellOut(indent, column int) bool {
	before := p.above(2, indent)
	if before == nil || p.atIndicator('-') {
		return false
	}
	if before.Kind == syntax.List && len(before.Items) > 0 {
		before = before.Items[len(before.Items)-1]
	}
	return before.Style == syntax.Implied || p.opensAt(before, syntax.Mapping, column)
}

// shift moves the lines from start to end sideways.
func (p *parser) shift(start, end, by int) []syntax.Edit {
	lines := p.span(start, max(start, end))
	return []syntax.Edit{lines.Replace(reindent(lines.Text(), by))}
}

// noteLostDash reports a list item whose repeated keys look like a second item.
func (p *parser) noteLostDash(item *syntax.Node) bool {
	if item.Style != syntax.Block || !strings.HasSuffix(p.text[:item.Span.Start], "- ") {
		return false
	}
	firsts := map[string]*syntax.Node{}
	cut, repeats := 0, 0
	for i, entry := range item.Items {
		if firsts[entry.Key] == nil || isMergeKey(entry) {
			firsts[entry.Key] = entry
		} else if repeats++; repeats == 1 {
			cut = i
		}
	}
	second := item.Items[cut:]
	if again, _ := survey(second); cut == 0 || again {
		return false
	}
	earlier := firsts[second[0].Key]
	restarts := earlier == item.Items[0] && !syntax.Equal(earlier, second[0]) && (cut > 1) == (len(second) > 1)
	if !restarts && (repeats < 2 || slices.Index(item.Items, earlier) == cut-1) {
		return false
	}
	problem := p.note(syntax.DuplicateKey, second[0].KeySpan, `%s is set twice in this item; if a new item starts here, it needs a "-"`, syntax.Quote(earlier.Key))
	problem.Other = earlier.KeySpan
	problem.FixTitle, problem.Fix = `Add the missing "-"`, p.dashBefore(second[0].KeySpan.Start)
	item.Mark(syntax.Invalid)
	return true
}

// textAfterSeparator reports what stands on the line of a "---", and returns where the document starts.
func (p *parser) textAfterSeparator() place {
	rest := p.restOfLine(p.pos)
	if text := rest.Text(); strings.ContainsAny(text[:1], "{[!&|>\"'") || strings.Contains(text+" ", ": ") {
		p.note(syntax.Malformed, rest, `kubectl refuses anything but a comment after "---"; move this to the next line`)
		return inValue
	}
	problem := p.note(syntax.Malformed, rest, `kubectl refuses anything but a comment after "---"; make these words a comment`)
	problem.FixTitle, problem.Fix = "Make it a comment", []syntax.Edit{rest.Replace("# " + rest.Text())}
	p.skipLine()
	return inItem
}
