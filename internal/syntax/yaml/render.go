package yaml

import (
	"fmt"
	"strings"

	"pulumi-k8s-lsp/internal/syntax"
)

// quote writes text in double quotes, in the form that YAML and JSON share.
func quote(text string) string {
	var quoted strings.Builder
	quoted.WriteByte('"')
	for _, r := range text {
		switch {
		case r == '"' || r == '\\':
			quoted.WriteByte('\\')
			quoted.WriteRune(r)
		case r == '\n':
			quoted.WriteString(`\n`)
		case r < ' ' || r >= 0x7f && r < 0xa0 || r == 0x2028 || r == 0x2029:
			fmt.Fprintf(&quoted, `\u%04x`, r)
		default:
			quoted.WriteRune(r)
		}
	}
	quoted.WriteByte('"')
	return quoted.String()
}

// readsAsItself reports whether text needs no quotes, in a block or in brackets.
func readsAsItself(text string) bool {
	if kind, _ := resolveKubectl(text); kind != syntax.String || text == "-" || text == "<<" || strings.HasSuffix(text, ":") {
		return false
	}
	return classes[text[0]]&indicator == 0 && text[0] != ':' && !strings.ContainsFunc(text, func(r rune) bool {
		return r <= ' ' || r > '~' || classes[byte(r)]&flowMark != 0
	})
}

// Render returns a value on one line.
func (d Dialect) Render(value any) string {
	switch value := value.(type) {
	case string:
		if d.JSON || !readsAsItself(value) {
			return quote(value)
		}
		return value
	case syntax.Pairs:
		return "{" + d.renderEntries(value, ", ") + "}"
	case []any:
		items := make([]string, len(value))
		for i, item := range value {
			items[i] = d.Render(item)
		}
		return "[" + strings.Join(items, ", ") + "]"
	case nil:
		return "null"
	}
	return fmt.Sprint(value)
}

func (d Dialect) renderEntries(pairs syntax.Pairs, separator string) string {
	entries := make([]string, len(pairs))
	for i, pair := range pairs {
		entries[i] = d.Render(pair.Key) + ": " + d.Render(pair.Value)
	}
	return strings.Join(entries, separator)
}

// RenderBlock returns a value in block style at column 0, each line ending in "\n".
func (d Dialect) RenderBlock(value any, step int) string {
	var lines strings.Builder
	switch value := value.(type) {
	case syntax.Pairs:
		for _, pair := range value {
			if lines.WriteString(d.Render(pair.Key) + ":"); isFilledCollection(pair.Value) {
				lines.WriteString("\n" + reindent(d.RenderBlock(pair.Value, step), step))
			} else {
				lines.WriteString(" " + d.Render(pair.Value) + "\n")
			}
		}
	case []any:
		for _, item := range value {
			lines.WriteString("- " + reindent(d.RenderBlock(item, step), 2)[2:])
		}
	}
	if lines.Len() == 0 {
		return d.Render(value) + "\n"
	}
	return lines.String()
}

func isFilledCollection(value any) bool {
	pairs, _ := value.(syntax.Pairs)
	items, _ := value.([]any)
	return len(pairs)+len(items) > 0
}
