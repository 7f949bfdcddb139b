package yaml

import (
	"strings"
	"unicode/utf8"

	"pulumi-k8s-lsp/internal/syntax"
)

// checkCharacters reports the first character that YAML forbids, and whether the part is text at all.
func (p *parser) checkCharacters() bool {
	text := p.text
	first := ordinaryEnd(text, p.pos)
	if nul := strings.IndexByte(text[first:], 0); nul >= 0 {
		p.note(syntax.Malformed, p.span(first+nul, first+nul+1), "a NUL byte: this is a binary file, or UTF-16 without a byte-order mark; save it as UTF-8")
		return false
	}
	for i := first; i < len(text); i = ordinaryEnd(text, i+1) {
		if text[i] == '\t' || text[i] == '\r' {
			continue
		}
		r, size := utf8.DecodeRuneInString(text[i:])
		p.beyondASCII = true
		switch {
		case r == utf8.RuneError && size == 1:
			p.note(syntax.Malformed, p.span(i, i+1), "this byte is not UTF-8; save the file as UTF-8")
			return true
		case r < ' ', r < 0xa0 && r != 0x85 && !strings.HasPrefix(strings.TrimSpace(text[p.pos:i]), "{"):
			p.note(syntax.Malformed, p.span(i, i+size), "YAML does not allow the control character %U; remove it, or escape it in double quotes", r)
			return true
		}
		i += size - 1
	}
	return true
}
