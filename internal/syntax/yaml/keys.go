package yaml

import (
	"slices"
	"strconv"
	"strings"

	"pulumi-k8s-lsp/internal/syntax"
)

// addEntry pushes value under key, which becomes a string as it does on the way to JSON.
func (p *parser) addEntry(key, value *syntax.Node) {
	value.Key, value.KeySpan = key.Text, key.Span
	switch key.Kind {
	case syntax.String:
	case syntax.Bool, syntax.Int:
		value.Flags |= syntax.ConvertedKey
	case syntax.Float:
		number, _ := key.Number()
		value.Key = strconv.FormatFloat(number, 'g', -1, 32)
		value.Flags |= syntax.ConvertedKey
	case syntax.Unknown:
		p.damaged = true
		return
	default:
		p.fail(key.Span.FirstLine(), "a key cannot be %s; quote it", key.Kind)
		return
	}
	p.stack = append(p.stack, value)
}

// finishMapping keeps the last of each repeated key, as kubectl does, and queues merges.
func (p *parser) finishMapping(mapping *syntax.Node) {
	repeats, merges := survey(mapping.Items)
	if merges {
		p.pending = append(p.pending, pending{node: mapping})
	}
	if !repeats || p.options.KeepRepeats {
		return
	}
	last := map[string]*syntax.Node{}
	explained := p.noteLostDash(mapping)
	for _, entry := range mapping.Items {
		if earlier := last[entry.Key]; earlier != nil && !isMergeKey(entry) && !explained {
			problem := p.note(syntax.DuplicateKey, entry.KeySpan, "%s is set twice in this mapping; kubectl keeps only this one, and stricter readers refuse it", syntax.Quote(entry.Key))
			problem.Other = earlier.KeySpan
			// Which of the two was meant decides what all the rest should be.
			if p.depth == 0 && slices.Contains(p.options.RootKeys, entry.Key) && !syntax.Equal(earlier, entry) {
				entry.Mark(syntax.Invalid)
			}
			if len(p.problems) <= maxMistakes {
				problem.FixTitle, problem.Fix = "Remove the earlier entry", Dialect{}.Remove(earlier)
			}
		}
		last[entry.Key] = entry
	}
	mapping.Items = slices.DeleteFunc(mapping.Items, func(entry *syntax.Node) bool {
		return last[entry.Key] != entry && !isMergeKey(entry)
	})
}

// survey reports whether any key is repeated, and whether any is "<<".
func survey(entries []*syntax.Node) (repeats, merges bool) {
	const fewEnoughToCompare = 24
	var seen map[string]struct{}
	if len(entries) > fewEnoughToCompare {
		seen = make(map[string]struct{}, len(entries))
	}
	for i, entry := range entries {
		merges = merges || isMergeKey(entry)
		if seen != nil {
			seen[entry.Key] = struct{}{}
			repeats = repeats || len(seen) <= i
			continue
		}
		for _, earlier := range entries[:i] {
			repeats = repeats || earlier.Key == entry.Key
		}
	}
	return repeats, merges
}

// separate finishes a root, and splits it where a "---" was lost.
func (p *parser) separate(root *syntax.Node) []*syntax.Node {
	if root.Kind != syntax.Mapping {
		return []*syntax.Node{root}
	}
	roots := []*syntax.Node{root}
	for cut := p.secondDocument(root); cut > 0; cut = p.secondDocument(root) {
		next := &syntax.Node{Kind: syntax.Mapping, Style: syntax.Block, Span: root.Span, Items: root.Items[cut:]}
		root.Items = root.Items[:cut:cut]
		next.Span.Start = next.Items[0].KeySpan.Start
		root.Span.End = max(root.Span.Start, writtenEnd(root.Items[cut-1]))
		p.noteLostSeparator(root, next.Items[0])
		roots, root = append(roots, next), next
	}
	for _, root := range roots {
		for _, entry := range root.Items {
			entry.Parent = root
		}
		p.finishMapping(root)
	}
	p.expand()
	return roots
}

// secondDocument returns the first repeated entry of a root that repeats all RootKeys, or 0.
func (p *parser) secondDocument(root *syntax.Node) int {
	cut, twice := 0, 0
	for _, key := range p.options.RootKeys {
		isKey := func(entry *syntax.Node) bool { return entry.Key == key }
		first := slices.IndexFunc(root.Items, isKey) + 1
		if second := slices.IndexFunc(root.Items[first:], isKey); second >= 0 {
			if twice++; twice == 1 || first+second < cut {
				cut = first + second
			}
		}
	}
	if twice < len(p.options.RootKeys) || root.Style != syntax.Block {
		return 0
	}
	return cut
}

func (p *parser) noteLostSeparator(earlier, first *syntax.Node) {
	last := earlier
	for len(last.Items) > 0 {
		last = last.Items[len(last.Items)-1]
	}
	if end := last.Span.End; end == earlier.Span.End && strings.HasSuffix(last.Span.Text(), "---") {
		dashes := p.span(end-3, end)
		problem := p.note(syntax.LostSeparator, dashes, `this "---" is stuck to a value, so two documents merge and the first is lost; give it a line of its own`)
		before := strings.TrimRight(p.text[:end-3], " \t")
		text := "---"
		if !strings.HasSuffix(before, "\n") {
			text = newline(p.source.Text) + text
		}
		// At the end of a line, what is left of the value may turn into an indicator.
		if left := strings.TrimRight(strings.TrimSuffix(last.Span.Text(), "---"), " \t\r\n"); !strings.HasSuffix(left, ":") && left != "-" && left != "?" {
			problem.FixTitle, problem.Fix = `Move "---" to its own line`, []syntax.Edit{p.span(len(before), end).Replace(text)}
		}
		last.Forget()
		return
	}
	problem := p.note(syntax.LostSeparator, first.KeySpan, `a second %s starts a new document, but "---" is missing, so the one above is lost`, first.Key)
	problem.FixTitle, problem.Fix = `Insert "---"`, p.separatorBefore(first.KeySpan.Start)
}

// separatorBefore returns nil unless the text at an offset follows a line feed, as kubectl needs a "---" to.
func (p *parser) separatorBefore(at int) []syntax.Edit {
	if !leadsLine(p.text, at) {
		return nil
	}
	start := len(strings.TrimRight(p.text[:at], " \t"))
	return []syntax.Edit{p.span(start, start).Replace("---" + newline(p.source.Text))}
}
