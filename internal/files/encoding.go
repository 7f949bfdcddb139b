package files

import (
	"encoding/binary"
	"strings"
	"unicode/utf16"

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
func Decode(raw string) (string, Encoding) {
	for _, mark := range []Encoding{markedUTF8, littleEndian, bigEndian} {
		body, found := strings.CutPrefix(raw, string(mark))
		switch {
		case !found || len(raw) > syntax.MaxFileSize:
		case mark == markedUTF8:
			return body, mark
		default:
			units := make([]uint16, len(body)/2)
			_, _ = binary.Decode([]byte(body), mark.order(), units) // units fits body by construction
			return string(utf16.Decode(units)), mark
		}
	}
	return raw, plainUTF8
}

// Encode is the inverse of Decode.
func (e Encoding) Encode(text string) string {
	if e == plainUTF8 || e == markedUTF8 {
		return string(e) + text
	}
	raw, _ := binary.Append([]byte(e), e.order(), utf16.Encode([]rune(text))) // fails only for types of no fixed size
	return string(raw)
}

func (e Encoding) order() binary.ByteOrder {
	if e == bigEndian {
		return binary.BigEndian
	}
	return binary.LittleEndian
}
