package files

import (
	"strings"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/unicode"

	"pulumi-k8s-lsp/internal/syntax"
)

// Encoding is a file's byte-order mark, which is all that tells its encoding.
type Encoding string

const (
	plainUTF8    Encoding = ""
	markedUTF8   Encoding = "\xef\xbb\xbf"
	littleEndian Encoding = "\xff\xfe"
	bigEndian    Encoding = "\xfe\xff"
)

// Decode returns a file's text in UTF-8 with no byte-order mark. A file above the size limit is left as it is.
// So are bytes that are no UTF-8, which a fix must write back as they were.
func Decode(raw string) (string, Encoding) {
	for _, mark := range []Encoding{markedUTF8, littleEndian, bigEndian} {
		body, found := strings.CutPrefix(raw, string(mark))
		switch {
		case !found || len(raw) > syntax.MaxFileSize:
		case mark == markedUTF8:
			return body, mark
		default:
			text, _ := mark.utf16().NewDecoder().String(body) // it replaces what it cannot read
			return text, mark
		}
	}
	return raw, plainUTF8
}

// Encode is the inverse of Decode.
func (e Encoding) Encode(text string) string {
	if e == littleEndian || e == bigEndian {
		text, _ = e.utf16().NewEncoder().String(text) // UTF-16 holds every character
	}
	return string(e) + text
}

func (e Encoding) utf16() encoding.Encoding {
	if e == bigEndian {
		return unicode.UTF16(unicode.BigEndian, unicode.IgnoreBOM)
	}
	return unicode.UTF16(unicode.LittleEndian, unicode.IgnoreBOM)
}
