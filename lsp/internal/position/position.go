// Package position converts between byte offsets and the protocol's lines and
// columns. It is the only code that knows UTF-16, and knows nothing of what a text means.
package position

import (
	"slices"
	"strings"
	"unicode/utf16"
	"unicode/utf8"

	"go.lsp.dev/protocol"
)

// Encoding is the unit in which columns are counted.
type Encoding = protocol.PositionEncodingKind

// Mapper converts the positions of one text. A position beyond its line or the
// text stands for their end. A Mapper is not safe for concurrent use.
type Mapper struct {
	text     string
	encoding Encoding
	// starts holds where each line begins, as far as has been needed. Texts stay far below 2 GiB.
	starts []int32
	// scanned is the length of the text whose line breaks are in starts.
	scanned int
	hasCR   bool
	// last is the offset most recently converted, so that many on one long line take linear time.
	last, lastColumn int
}

// NewMapper returns the mapper of a text.
func NewMapper(text string, encoding Encoding) *Mapper {
	return &Mapper{text: text, encoding: encoding, starts: make([]int32, 1, 1+len(text)/24), hasCR: strings.Contains(text, "\r")}
}

// scanLine finds the start of one more line, and returns false at the end of the text.
func (m *Mapper) scanLine() bool {
	rest := m.text[m.scanned:]
	var end int
	if m.hasCR {
		end = strings.IndexAny(rest, "\r\n")
	} else {
		end = strings.IndexByte(rest, '\n')
	}
	if end < 0 {
		m.scanned = len(m.text)
		return false
	}
	if m.hasCR && strings.HasPrefix(rest[end:], "\r\n") {
		end++
	}
	m.scanned += end + 1
	m.starts = append(m.starts, int32(m.scanned))
	return true
}

// Offset returns the byte at a position. One inside a character gives that character's start.
func (m *Mapper) Offset(at protocol.Position) int {
	line := int(min(at.Line, 1<<30))
	for len(m.starts) <= line+1 && m.scanLine() {
	}
	if line >= len(m.starts) {
		return len(m.text)
	}
	start, end := int(m.starts[line]), len(m.text)
	if line+1 < len(m.starts) {
		end = start + len(strings.TrimRight(m.text[start:m.starts[line+1]], "\r\n"))
	}
	offset := start
	for left := int(min(at.Character, 1<<30)); offset < end; {
		character, size := utf8.DecodeRuneInString(m.text[offset:end])
		if m.encoding == protocol.PositionEncodingKindUTF8 {
			left -= size
		} else {
			left -= utf16.RuneLen(character)
		}
		if left < 0 {
			break
		}
		offset += size
	}
	return offset
}

// Position returns the position of a byte.
func (m *Mapper) Position(offset int) protocol.Position {
	offset = m.boundary(min(max(offset, 0), len(m.text)))
	for m.scanned <= offset && m.scanLine() {
	}
	line, startsLine := slices.BinarySearch(m.starts, int32(offset))
	if !startsLine {
		line--
	}
	switch start := int(m.starts[line]); {
	case m.encoding == protocol.PositionEncodingKindUTF8:
		m.lastColumn = offset - start
	case m.last < start || m.last-offset > offset-start || line+1 < len(m.starts) && m.last >= int(m.starts[line+1]):
		m.lastColumn = units(m.text[start:offset])
	case m.last <= offset:
		m.lastColumn += units(m.text[m.last:offset])
	default:
		m.lastColumn -= units(m.text[offset:m.last])
	}
	m.last = offset
	return protocol.Position{Line: uint32(line), Character: uint32(m.lastColumn)}
}

// boundary moves an offset out of the middle of a character or a CRLF.
func (m *Mapper) boundary(offset int) int {
	if offset == 0 || offset == len(m.text) {
		return offset
	}
	if m.text[offset] == '\n' && m.text[offset-1] == '\r' {
		return offset - 1
	}
	for start := offset - 1; start >= max(offset-utf8.UTFMax+1, 0) && !utf8.RuneStart(m.text[offset]); start-- {
		if _, size := utf8.DecodeRuneInString(m.text[start:]); start+size > offset {
			return start
		}
	}
	return offset
}

// Range returns the range of some bytes.
func (m *Mapper) Range(start, end int) protocol.Range {
	return protocol.Range{Start: m.Position(start), End: m.Position(max(start, end))}
}

// Offsets returns the bytes of a range, in order.
func (m *Mapper) Offsets(within protocol.Range) (start, end int) {
	start, end = m.Offset(within.Start), m.Offset(within.End)
	return min(start, end), max(start, end)
}

func units(text string) (count int) {
	for _, character := range text {
		count += utf16.RuneLen(character)
	}
	return count
}
