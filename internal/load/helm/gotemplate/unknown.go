package gotemplate

import (
	"strings"
	"text/template"
)

// An unknown value is a string of one of these characters from ancient manuscripts, so that it
// passes through the functions that only lay text out, and is found again in the output.
// They are printable and have no case, so that quote and upper leave them alone.
const (
	// Opaque may be anything, even nothing: what an absent chart defines, or a value that the user must supply.
	Opaque = "\u2E0E"
	// Random is some text, such as a password or the time.
	Random = "\u2E0F"
)

// HoldsUnknown reports whether any of a text is unknown.
func HoldsUnknown(text string) bool {
	return strings.Contains(text, Opaque) || strings.Contains(text, Random)
}

// isOpaque reports whether nothing at all is known of a value.
func isOpaque(v any) bool {
	text, isText := v.(string)
	return isText && strings.Contains(text, Opaque) && strings.Trim(text, Opaque+" \n") == ""
}

// unknownIn returns what stands for anything that is computed from a value, or "" if that is known.
func unknownIn(v any) string {
	switch text, _ := v.(string); {
	case strings.Contains(text, Opaque):
		return Opaque
	case strings.Contains(text, Random):
		return Random
	}
	return ""
}

// truth is a condition's outcome.
type truth uint8

const (
	no truth = iota
	yes
	maybe
)

func truthOf(v any) truth {
	isTrue := false
	switch v := v.(type) {
	case nil:
	case bool:
		isTrue = v
	case string:
		if isOpaque(v) {
			return maybe
		}
		isTrue = v != ""
	case map[string]any:
		isTrue = len(v) > 0
	default:
		isTrue, _ = template.IsTrue(v)
	}
	if isTrue {
		return yes
	}
	return no
}
