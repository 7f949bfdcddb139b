package position

import (
	"math/rand/v2"
	"strings"
	"testing"
	"unicode/utf16"

	"go.lsp.dev/protocol"
)

// FuzzMapper compares the mapper with plain counting, at every offset and in any order.
func FuzzMapper(f *testing.F) {
	for _, seed := range []string{"", "a", "a\n", "a: 😀é\r\nb: |\r\n  x\r\n", "a\rb\r\r\n\nc", "\ufeffa", "\xff\xf0\x9f\n\x80😀\x80"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		for _, encoding := range []Encoding{protocol.PositionEncodingKindUTF16, protocol.PositionEncodingKindUTF8} {
			want, wantOffset := make([]protocol.Position, len(text)+1), make([]int, len(text)+1)
			line, start := 0, 0
			for offset, character := range text + "." {
				if character == '\n' && strings.HasSuffix(text[:offset], "\r") {
					start = offset + 1
					continue
				}
				column := offset - start
				if encoding == protocol.PositionEncodingKindUTF16 {
					column = len(utf16.Encode([]rune(text[start:offset])))
				}
				for inside := offset; inside < min(offset+4, len(want)); inside++ {
					want[inside], wantOffset[inside] = protocol.Position{Line: uint32(line), Character: uint32(column)}, offset
				}
				if character == '\n' || character == '\r' {
					line, start = line+1, offset+1
				}
			}
			mapper := NewMapper(text, encoding)
			for _, offset := range rand.New(rand.NewPCG(1, 2)).Perm(len(want)) {
				if got := mapper.Position(offset); got != want[offset] || NewMapper(text, encoding).Offset(got) != wantOffset[offset] {
					t.Fatalf("%s: offset %d of %q is at %v, which is offset %d; want %v", encoding, offset, text, got, mapper.Offset(got), want[offset])
				}
			}
		}
	})
}

func TestPositionsOutsideTheText(t *testing.T) {
	mapper := NewMapper("a😀\r\nb", protocol.PositionEncodingKindUTF16)
	for at, want := range map[protocol.Position]int{{Character: 2}: 1, {Character: 1 << 31}: 5, {Line: 1, Character: 9}: 8, {Line: 1<<32 - 1}: 8} {
		if got := mapper.Offset(at); got != want {
			t.Errorf("%v is at %d; want %d", at, got, want)
		}
	}
	if got := mapper.Range(-3, 99); got != (protocol.Range{End: protocol.Position{Line: 1, Character: 1}}) {
		t.Errorf("the range is %v", got)
	}
}
