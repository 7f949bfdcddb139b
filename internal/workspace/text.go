package workspace

import (
	"errors"
	"io"
	"unsafe"

	"pulumi-k8s-lsp/internal/files"
	"pulumi-k8s-lsp/internal/syntax"
)

var errNotRegular = errors.New("not a regular file")

// readText returns a file's text in UTF-8. Of a file above the size limit it
// reads only enough for the engine to see that.
func readText(path string) (string, error) {
	raw, err := readRaw(path)
	text, _ := files.Decode(raw)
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
