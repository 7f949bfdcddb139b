package engine

import (
	"path"
	"strings"

	"pulumi-k8s-lsp/internal/external"
	"pulumi-k8s-lsp/internal/syntax"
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

// IsCandidate reports whether a file's name suggests that it could be ours.
func IsCandidate(name string) bool {
	switch strings.ToLower(path.Ext(name)) {
	case ".yaml", ".yml", ".json", ".kyaml":
		return true
	}
	return path.Base(name) == "Kustomization" || File{Path: name}.IsProgram()
}

func mayHoldManifest(text string) bool {
	return strings.Contains(text, "kind") || strings.Contains(text, "apiVersion") || strings.Contains(text, external.Marker) || isBareUTF16(text)
}

// isBareUTF16 reports whether a manifest is saved in UTF-16 with no byte-order mark, which no tool reads.
func isBareUTF16(text string) bool {
	return strings.Contains(text[:min(len(text), 2)], "\x00") && strings.Contains(text, "a\x00p\x00i\x00V\x00e\x00r\x00s\x00i\x00o\x00n")
}

// looksLikeManifest judges a text that is too broken to yield an object.
func looksLikeManifest(text string) bool {
	head := text[:min(len(text), 1<<20)]
	return isBareUTF16(head) || hasRootKey(head, "apiVersion") && hasRootKey(head, "kind") && hasRootKey(head, "metadata")
}

func hasRootKey(text, key string) bool {
	return strings.HasPrefix(text, key+":") || strings.Contains(text, "\n"+key+":") ||
		strings.HasPrefix(strings.TrimSpace(text), "{") && strings.Contains(text[:min(len(text), 512)], `"`+key+`"`)
}
