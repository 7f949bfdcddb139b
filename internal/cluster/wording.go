package cluster

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"pulumi-k8s-lsp/internal/syntax"
)

// show renders a value for a message, on one line and shortened.
func show(value any) string {
	const maxShown = 160
	switch value := value.(type) {
	case string:
		if value == "" || strings.ContainsFunc(value, func(r rune) bool { return r <= ' ' || r > '~' || r == ',' }) ||
			len(value) > maxShown {
			return syntax.Quote(value)
		}
		return value
	case map[string]any, []any:
		// Decoded JSON always encodes.
		encoded, _ := json.Marshal(value)
		return shorten(string(encoded), maxShown)
	}
	return fmt.Sprint(value)
}

func shorten(text string, limit int) string {
	if len(text) <= limit {
		return text
	}
	return strings.ToValidUTF8(text[:limit], "") + "…"
}

func oneLine(message string) string { return strings.Join(strings.Fields(message), " ") }

// listFirst lists the first few of many things.
func listFirst(things []string) string {
	const maxListed = 8
	if len(things) > maxListed {
		return fmt.Sprintf("%s and %d more", strings.Join(things[:maxListed], ", "), len(things)-maxListed)
	}
	return strings.Join(things, ", ")
}

func containsAny(message string, parts ...string) bool {
	return slices.ContainsFunc(parts, func(part string) bool { return strings.Contains(message, part) })
}
