package yaml

import (
	"strings"
	"unicode/utf8"

	"pulumi-k8s-lsp/internal/syntax"
)

// checkCharacters reports the first character that YAML forbids, and whether the part is text at all.
func (p *parser) checkCharacters() bool {
	text := p.text
	if nul := strings.IndexByte(text[p.pos:], 0); nul >= 0 {
		p.note(syntax.Malformed, p.span(p.pos+nul, p.pos+nul+1), "a NUL byte: this is a binary file, or UTF-16 without a byte-order mark; save it as UTF-8")
		return false
	}
	for i := p.pos; i < len(text); i++ {
		for i+8 < len(text) && allOrdinary(text[i:i+8]) {
			i += 8
		}
		c := text[i]
		if c-' ' < 0x5f || c == '\n' || c == '\t' || c == '\r' {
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

// allOrdinary reports whether eight bytes are all printable ASCII or line feeds, testing them at once.
func allOrdinary(b string) bool {
	const ones, highs = 0x0101010101010101, 0x8080808080808080
	_ = b[7]
	word := uint64(b[0]) | uint64(b[1])<<8 | uint64(b[2])<<16 | uint64(b[3])<<24 |
		uint64(b[4])<<32 | uint64(b[5])<<40 | uint64(b[6])<<48 | uint64(b[7])<<56
	// With the high bits clear no sum carries, and each sum's high bit answers one comparison.
	low := word &^ highs
	atLeastSpace, isDelete, notLineFeed := low+ones*(0x80-' '), low+ones, (low^ones*'\n')+ones*0x7f
	return (word|isDelete|notLineFeed&^atLeastSpace)&highs == 0
}
