package assist

import (
	"strings"
	"unicode"
)

// Prose is text for people, in both forms that editors take. What goes into it stays text.
type Prose struct{ Markdown, Plain string }

// words makes prose of untrusted text, which must not bring in HTML, images or links.
func words(text string) Prose {
	var markdown strings.Builder
	for _, r := range text {
		if strings.ContainsRune("\\`*_[]<>#|~&$", r) {
			markdown.WriteByte('\\')
		}
		markdown.WriteRune(r)
	}
	// Indented lines would become code, in which the escapes show.
	lines := strings.Split(markdown.String(), "\n")
	for i, line := range lines {
		lines[i] = strings.TrimLeft(line, " \t")
	}
	return Prose{strings.Join(lines, "\n"), text}
}

// code makes prose of a name or value.
func code(text string) Prose {
	text = strings.Join(strings.FieldsFunc(text, func(r rune) bool { return unicode.IsSpace(r) || unicode.IsControl(r) }), " ")
	if text == "" {
		text = `""`
	}
	fence, padding := "`", ""
	for strings.Contains(text, fence) {
		fence, padding = fence+fence, " "
	}
	return Prose{fence + padding + text + padding + fence, text}
}

func joined(separator string, parts ...Prose) (all Prose) {
	for _, part := range parts {
		if part.Plain == "" {
			continue
		}
		if all.Plain != "" {
			all.Markdown, all.Plain = all.Markdown+separator, all.Plain+separator
		}
		all.Markdown, all.Plain = all.Markdown+part.Markdown, all.Plain+part.Plain
	}
	return all
}

func paragraphs(parts ...Prose) Prose { return joined("\n\n", parts...) }

// labelled returns "Label: a, b", or nothing if there are no values.
func labelled(label string, values ...string) Prose {
	var parts []Prose
	for _, value := range values {
		parts = append(parts, code(value))
	}
	if len(parts) == 0 {
		return Prose{}
	}
	return joined(": ", words(label), joined(", ", parts...))
}
