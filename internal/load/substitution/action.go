package substitution

import (
	"slices"
	"strings"

	"pulumi-k8s-lsp/internal/syntax"
	"pulumi-k8s-lsp/internal/syntax/yaml"
)

// firstAction returns the opening of the first action that stands outside every string and comment, or nowhere.
func firstAction(source *syntax.Source) (first syntax.Span) {
	candidates := actionCandidates(source.Text)
	if len(candidates) == 0 {
		return first
	}
	for _, part := range yaml.Split(source.Text) {
		count, _ := slices.BinarySearch(candidates, part.End)
		if count == 0 {
			continue
		}
		arena := yaml.NewArena()
		for _, root := range yaml.ParsePart(source, part, yaml.Options{Arena: arena}).Roots {
			root.Visit(func(n *syntax.Node) {
				if holdsOnlyText(n) {
					from, _ := slices.BinarySearch(candidates[:count], n.Span.Start)
					to, _ := slices.BinarySearch(candidates[:count], n.Span.End)
					// Moved to the string's start, these are no openings any more, and the list stays sorted.
					for i := from; i < to; i++ {
						candidates[i] = n.Span.Start
					}
				}
			})
		}
		arena.Release()
		for _, at := range candidates[:count] {
			if opening := source.Text[at : at+2]; isOpening(opening) && (opening != "${" || !followsKey(source.Text, at)) {
				return source.Span(at, at+2)
			}
		}
		candidates = candidates[count:]
	}
	return first
}

// holdsOnlyText reports whether a node is a string in which an opening is no action of the file's.
func holdsOnlyText(n *syntax.Node) bool {
	switch {
	case n.Kind != syntax.String:
		return false
	case n.Style != syntax.Plain:
		return true
	case n.KeySpan.Source == nil:
		return false
	case strings.HasPrefix(n.Text, "$"):
		// A variable among other text is a value like any other.
		return !strings.Contains(n.Span.Text(), "\n${")
	}
	// A sentence may wrap just before a template for some other program, as an alert's description does.
	const fewestWords = 4
	lead, _, _ := strings.Cut(n.Text, "{")
	return len(strings.Fields(lead)) >= fewestWords
}

// followsKey reports whether the last text before an offset is a key, of which it may be the value.
func followsKey(text string, at int) bool {
	return strings.HasSuffix(strings.TrimRight(text[:at], " \r\n"), ":")
}

func isOpening(text string) bool {
	return text == "{{" || text == "{%" || text == "{#" || text == "<%" || text == "%{" || text == "${"
}

// actionCandidates returns the openings that start a line, a value or an item, in order.
func actionCandidates(text string) (found []int) {
	// Every opening has one of two rare bytes, so only their lines are looked at.
	brace, percent := -1, -1
	for start := 0; ; {
		if brace < start {
			brace = indexFrom(text, start, '{')
		}
		if percent < start {
			percent = indexFrom(text, start, '%')
		}
		rare := min(brace, percent)
		if rare == len(text) {
			return found
		}
		start += strings.LastIndexByte(text[start:rare], '\n') + 1
		end := min(indexFrom(text, rare, '\n')+1, len(text))
		if at := leadingAction(text[start:end]); at >= 0 {
			found = append(found, start+at)
		}
		start = end
	}
}

// indexFrom returns the offset of the next c, or the text's length.
func indexFrom(text string, from int, c byte) int {
	if found := strings.IndexByte(text[from:], c); found >= 0 {
		return from + found
	}
	return len(text)
}

// leadingAction returns the offset of an opening that starts a line, its value or an item, or -1.
func leadingAction(line string) int {
	content := strings.TrimLeft(line, " \t")
	at := strings.IndexAny(content, "{<%$")
	if at < 0 || at+2 > len(content) || !isOpening(content[at:at+2]) || content[0] == '#' {
		return -1
	}
	before := strings.TrimRight(content[:at], " ")
	leads := at == 0 || before != "" && strings.IndexByte(":-[,", before[len(before)-1]) >= 0 && (len(before) < at || strings.HasSuffix(before, "["))
	if content[at] == '$' {
		// A variable matters only as a line of its own, where it may stand for entries.
		leads = at == 0 && strings.HasSuffix(strings.TrimSpace(content), "}") && !strings.Contains(content, ": ")
	}
	if !leads {
		return -1
	}
	return len(line) - len(content) + at
}
