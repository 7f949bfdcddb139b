package engine

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"pulumi-k8s-lsp/internal/external"
	"pulumi-k8s-lsp/internal/syntax"
	"pulumi-k8s-lsp/internal/syntax/yaml"
)

// File is a text to check.
type File struct {
	// Path is absolute and slash-separated.
	Path string
	// Text is UTF-8 with no byte-order mark.
	Text string
	// Language is the editor's language id, or "".
	Language string
	// Named means that the user asked for this very file, so it gets syntax
	// errors even if it does not look like a manifest.
	Named bool
}

// WrittenIn returns the file's language.
func (f File) WrittenIn() syntax.Language { return syntax.LanguageOf(f.Path, f.Language) }

// IsProgram reports whether the file is in a programming language, and so never a manifest.
func (f File) IsProgram() bool { return f.WrittenIn() != syntax.YAML }

// IsCandidate reports whether a file's name suggests that it may hold Kubernetes objects.
func IsCandidate(name string) bool {
	switch strings.ToLower(path.Ext(name)) {
	case ".yaml", ".yml", ".json", ".kyaml":
		return true
	}
	return path.Base(name) == "Kustomization" || isTemplateOnly(name) || File{Path: name}.IsProgram()
}

// isTemplateOnly reports whether a file's name is one that we can read only as a chart's template.
func isTemplateOnly(name string) bool {
	return path.Ext(name) == ".tpl" || path.Base(name) == "NOTES.txt"
}

// mayHoldManifest is a quick test that saves parsing most other files. It allows for a header in the wrong case.
func mayHoldManifest(text string) bool {
	has := func(word string) bool { return strings.Contains(text, word) }
	if has("kind") || has("apiVersion") || has(external.Marker) || isBareUTF16(text) {
		return true
	}
	return (has("Kind") || has("KIND")) && (has("etadata") || has("METADATA"))
}

// isBareUTF16 reports whether a manifest is saved in UTF-16 with no byte-order mark, which no tool reads.
func isBareUTF16(text string) bool {
	return strings.Contains(text[:min(len(text), 2)], "\x00") && strings.Contains(text, "a\x00p\x00i\x00V\x00e\x00r\x00s\x00i\x00o\x00n")
}

// looksLikeManifest guesses whether a text that is too broken to yield an object is a manifest.
func looksLikeManifest(text string) bool {
	head := text[:min(len(text), 1<<20)]
	if isBareUTF16(head) || hasJSONHeader(head) {
		return true
	}
	for _, part := range yaml.Split(head) {
		if hasHeader(head[part.Start:part.End]) {
			return true
		}
	}
	return false
}

// hasJSONHeader finds the header of JSON that may be all on one line.
func hasJSONHeader(text string) bool {
	start := text[:min(len(text), 512)]
	has := func(key string) bool { return strings.Contains(start, `"`+key+`"`) }
	return strings.HasPrefix(strings.TrimSpace(start), "{") &&
		has("apiVersion") && has("kind") && has("metadata")
}

// hasHeader reports whether a document has the keys that open a manifest, however they are
// indented or punctuated. Other tools' files may hold a manifest as a value, so the keys count
// only if the document opens with apiVersion or kind, or two of them are not indented.
func hasHeader(document string) bool {
	found, unindented := map[string]bool{}, map[string]bool{}
	first := ""
	for line := range strings.Lines(strings.ToLower(document)) {
		content := strings.TrimLeft(line, " \t\u00a0\r\n{\"'")
		if content == "" || content[0] == '#' || strings.HasPrefix(line, "---") {
			continue
		}
		key := content[:len(content)-len(strings.TrimLeft(content, "abcdefghijklmnopqrstuvwxyz"))]
		if first == "" {
			first = cmp.Or(key, content)
		}
		if !slices.Contains([]string{"apiversion", "kind", "metadata", "items"}, key) {
			continue
		}
		found[key] = true
		if strings.HasPrefix(line, key) {
			unindented[key] = true
		}
		// A lost line break puts the next key on this line.
		for _, joined := range []string{"apiversion", "kind", "metadata"} {
			found[joined] = found[joined] || strings.Contains(content, joined+":")
		}
	}
	complete := found["apiversion"] && found["kind"] && (found["metadata"] || found["items"])
	return complete && (first == "apiversion" || first == "kind" || len(unindented) >= 2)
}
