package yaml

import (
	"math/bits"
	"strings"
)

// These scans test many bytes at once.

const ones, highs = 0x0101010101010101, 0x8080808080808080

func eightBytes(b string) uint64 {
	_ = b[7]
	return uint64(b[0]) | uint64(b[1])<<8 | uint64(b[2])<<16 | uint64(b[3])<<24 |
		uint64(b[4])<<32 | uint64(b[5])<<40 | uint64(b[6])<<48 | uint64(b[7])<<56
}

// spacesEnd returns the end of the spaces at i.
func spacesEnd(text string, i int) int {
	for ; i+8 <= len(text); i += 8 {
		if others := eightBytes(text[i:i+8]) ^ ones*' '; others != 0 {
			return i + bits.TrailingZeros64(others)/8
		}
	}
	for i < len(text) && text[i] == ' ' {
		i++
	}
	return i
}

// ordinaryEnd returns the end of the printable ASCII and line feeds at i.
func ordinaryEnd(text string, i int) int {
	rest := text[i:]
	for len(rest) >= 16 && (unusual(eightBytes(rest))|unusual(eightBytes(rest[8:])))&highs == 0 {
		rest = rest[16:]
	}
	for rest != "" && (rest[0]-' ' < 0x5f || rest[0] == '\n') {
		rest = rest[1:]
	}
	return len(text) - len(rest)
}

// unusual sets the high bit of each byte that is neither printable ASCII nor a line feed.
func unusual(word uint64) uint64 {
	// With the high bits clear no sum carries, and each sum's high bit answers one comparison.
	low := word &^ highs
	atLeastSpace, isDelete, notLineFeed := low+ones*(0x80-' '), low+ones, (low^ones*'\n')+ones*0x7f
	return word | isDelete | notLineFeed&^atLeastSpace
}

// lineEnd returns the offset of the line break at or after at.
func lineEnd(text string, at int) int {
	// Searching a window at a time keeps a text with no line feeds linear.
	const window = 256
	for ; at < len(text); at += window {
		line := text[at:min(at+window, len(text))]
		line, _, ended := strings.Cut(line, "\n")
		if end := strings.IndexByte(line, '\r'); end >= 0 {
			return at + end
		} else if ended {
			return at + len(line)
		}
	}
	return len(text)
}
