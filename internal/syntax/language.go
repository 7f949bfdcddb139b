package syntax

import (
	"path"
	"strings"
)

// Language is what a file is written in.
type Language uint8

// The languages. YAML includes JSON and templates, and TypeScript includes JavaScript.
const (
	YAML Language = iota
	TypeScript
	Python
	Go
	Terraform
)

// LanguageOf goes by a file's extension, and then by the editor's language id, which may be "".
func LanguageOf(file, languageID string) Language {
	switch strings.ToLower(path.Ext(file)) {
	case ".ts", ".tsx", ".mts", ".cts", ".js", ".mjs", ".cjs":
		return TypeScript
	case ".py":
		return Python
	case ".go":
		return Go
	case ".tf":
		return Terraform
	}
	switch languageID {
	case "typescript", "typescriptreact", "javascript", "javascriptreact":
		return TypeScript
	case "python":
		return Python
	case "go":
		return Go
	case "terraform":
		return Terraform
	}
	return YAML
}

// WithLineFeeds replaces each lone carriage return, which ends a line in every
// language and editor, by a line feed. Offsets stay as they were.
func WithLineFeeds(text string) string {
	if strings.Count(text, "\r") == strings.Count(text, "\r\n") {
		return text
	}
	return strings.NewReplacer("\r\n", "\r\n", "\r", "\n").Replace(text)
}
