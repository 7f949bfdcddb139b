package workspace

import (
	"encoding/binary"
	"errors"
	"io"
	"strings"
	"unicode/utf16"
	"unsafe"

	"pulumi-k8s-lsp/internal/syntax"
)

// encoding is a file's byte-order mark, which is all that tells its encoding.
type encoding string

const (
	plainUTF8    encoding = ""
	markedUTF8   encoding = "\xef\xbb\xbf"
	littleEndian encoding = "\xff\xfe"
	bigEndian    encoding = "\xfe\xff"
)

var errNotRegular = errors.New("not a regular file")

// readText returns a file's text in UTF-8. Of a file above the size limit it
// reads only enough for the engine to see that.
func readText(path string) (string, error) {
	raw, err := readRaw(path)
	text, _ := decode(raw)
	return text, err
}

// readLimited reads a stream, stopping just beyond the size limit.
func readLimited(from io.Reader, size int64) (string, error) {
	// One spare byte lets the first read see the end.
	buffer := make([]byte, 0, min(size, syntax.MaxFileSize)+1)
	for len(buffer) <= syntax.MaxFileSize {
		if len(buffer) == cap(buffer) {
			buffer = append(buffer, make([]byte, max(len(buffer), 4096))...)[:len(buffer)]
		}
		count, err := from.Read(buffer[len(buffer):cap(buffer)])
		if err != nil && !errors.Is(err, io.EOF) {
			return "", err
		}
		if buffer = buffer[:len(buffer)+count]; err != nil || size > 0 && int64(len(buffer)) == size {
			break
		}
	}
	// Nothing else refers to the buffer, so it can be the string.
	return unsafe.String(unsafe.SliceData(buffer), len(buffer)), nil
}

func decode(raw string) (string, encoding) {
	for _, mark := range []encoding{markedUTF8, littleEndian, bigEndian} {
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

func (e encoding) encode(text string) string {
	if e == plainUTF8 || e == markedUTF8 {
		return string(e) + text
	}
	raw, _ := binary.Append([]byte(e), e.order(), utf16.Encode([]rune(text))) // fails only for types of no fixed size
	return string(raw)
}

func (e encoding) order() binary.ByteOrder {
	if e == bigEndian {
		return binary.BigEndian
	}
	return binary.LittleEndian
}
