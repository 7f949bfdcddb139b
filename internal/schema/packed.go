package schema

import (
	"encoding/binary"
	"encoding/json"
	"iter"
	"maps"
	"slices"
	"strconv"
	"unsafe"

	"pulumi-k8s-lsp/internal/syntax"
)

// packed is a value flattened into one string: a tag, a four-byte length and a
// body, which for a collection is its items, each after its key in a mapping.
// A schema waits in this form until it is used. Unlike a tree it is immutable,
// costs the garbage collector nothing and keeps no source alive. "" is absent.
type packed string

const (
	packedHeader = 5
	// The tag holds a syntax.Kind and these marks.
	packedOpen      = 0x40
	packedUnsettled = 0x80
	// maxPacked stops aliases of long strings from filling memory.
	maxPacked = 64 << 20
)

// pack flattens a tree. It returns "" for one that is absent or too large.
func pack(n *syntax.Node) packed {
	if n == nil {
		return ""
	}
	size := packedSize(n, maxPacked)
	if size > maxPacked {
		return ""
	}
	buffer := appendNode(make([]byte, 0, size), n)
	// Nothing else refers to the buffer, so it can be the string.
	return packed(unsafe.String(unsafe.SliceData(buffer), len(buffer)))
}

// packedSize gives up once the size is above limit.
func packedSize(n *syntax.Node, limit int) int {
	size := packedHeader
	if n.Known() && n.Kind != syntax.Mapping && n.Kind != syntax.List {
		return size + len(n.Text)
	}
	for _, entry := range n.Entries() {
		size += packedHeader + len(entry.Key)
	}
	for i := 0; n.Known() && i < len(n.Items) && size <= limit; i++ {
		size += packedSize(n.Items[i], limit-size)
	}
	return size
}

func appendNode(to []byte, n *syntax.Node) []byte {
	switch {
	case !n.Known():
		return appendScalar(to, byte(syntax.Unknown)|packedUnsettled, "")
	case n.Kind != syntax.Mapping && n.Kind != syntax.List:
		return appendScalar(to, byte(n.Kind), n.Text)
	}
	start := len(to)
	to = appendScalar(to, byte(n.Kind), "")
	if n.Is(syntax.Open) {
		to[start] |= packedOpen | packedUnsettled
	}
	for _, item := range n.Items {
		if n.Kind == syntax.Mapping {
			to = appendScalar(to, byte(syntax.String), item.Key)
		}
		at := len(to)
		to = appendNode(to, item)
		to[start] |= to[at] & packedUnsettled
	}
	return closeCollection(to, start)
}

// appendJSON flattens what encoding/json decoded.
func appendJSON(to []byte, value any) []byte {
	start := len(to)
	switch value := value.(type) {
	case map[string]any:
		return appendMapping(to, value, func(to []byte, _ string, item any) []byte { return appendJSON(to, item) })
	case []any:
		to = appendScalar(to, byte(syntax.List), "")
		for _, item := range value {
			to = appendJSON(to, item)
		}
		return closeCollection(to, start)
	case string:
		return appendScalar(to, byte(syntax.String), value)
	case bool:
		return appendScalar(to, byte(syntax.Bool), strconv.FormatBool(value))
	case float64:
		return appendScalar(to, byte(syntax.Float), strconv.FormatFloat(value, 'f', -1, 64))
	}
	return appendScalar(to, byte(syntax.Null), "")
}

func appendMapping(to []byte, entries map[string]any, appendValue func(to []byte, key string, value any) []byte) []byte {
	start := len(to)
	to = appendScalar(to, byte(syntax.Mapping), "")
	for _, key := range slices.Sorted(maps.Keys(entries)) {
		to = appendValue(appendScalar(to, byte(syntax.String), key), key, entries[key])
	}
	return closeCollection(to, start)
}

func appendScalar(to []byte, tag byte, text string) []byte {
	return append(binary.LittleEndian.AppendUint32(append(to, tag), uint32(len(text))), text...)
}

func closeCollection(to []byte, start int) []byte {
	binary.LittleEndian.PutUint32(to[start+1:], uint32(len(to)-start-packedHeader))
	return to
}

func (p packed) kind() syntax.Kind {
	if p == "" {
		return syntax.Null
	}
	return syntax.Kind(p[0] &^ (packedOpen | packedUnsettled))
}

// open reports whether the value is unknown, or a collection that may hold more than is visible.
func (p packed) open() bool { return p.kind() == syntax.Unknown || p != "" && p[0]&packedOpen != 0 }

// settled reports whether nothing at or below the value is unknown or open.
func (p packed) settled() bool { return p == "" || p[0]&packedUnsettled == 0 }

// maybeTrue reports whether the value is true or unknown.
func (p packed) maybeTrue() bool { return p.kind() == syntax.Unknown || p.isTrue() }

func (p packed) isTrue() bool { return p.kind() == syntax.Bool && p.body() == "true" }

func (p packed) body() string { return string(p[packedHeader:]) }

// str returns the value of a string, or "".
func (p packed) str() string {
	if p.kind() != syntax.String {
		return ""
	}
	return p.body()
}

func (p packed) number() *float64 {
	if p.kind() != syntax.Int && p.kind() != syntax.Float {
		return nil
	}
	number, err := strconv.ParseFloat(p.body(), 64)
	if err != nil {
		return nil
	}
	return &number
}

// count returns a bound on a size.
func (p packed) count() *int64 {
	if number := p.number(); number != nil && *number >= 0 && *number < 1<<62 {
		return new(int64(*number))
	}
	return nil
}

// cut splits the first of several values from the others.
func (p packed) cut() (first, rest packed) {
	end := packedHeader + (int(p[1]) | int(p[2])<<8 | int(p[3])<<16 | int(p[4])<<24)
	return p[:end], p[end:]
}

func (p packed) entries() iter.Seq2[string, packed] {
	return func(yield func(string, packed) bool) {
		if p.kind() != syntax.Mapping {
			return
		}
		for rest := p[packedHeader:]; rest != ""; {
			var key, value packed
			key, rest = rest.cut()
			value, rest = rest.cut()
			if !yield(key.body(), value) {
				return
			}
		}
	}
}

func (p packed) elements() []packed {
	if p.kind() != syntax.List {
		return nil
	}
	var items []packed
	for rest := p[packedHeader:]; rest != ""; {
		var item packed
		item, rest = rest.cut()
		items = append(items, item)
	}
	return items
}

func (p packed) get(name string) packed {
	for key, value := range p.entries() {
		if key == name {
			return value
		}
	}
	return ""
}

// strings returns the known strings of a list.
func (p packed) strings() []string {
	var texts []string
	for _, item := range p.elements() {
		if item.kind() == syntax.String {
			texts = append(texts, item.body())
		}
	}
	return texts
}

// value returns the Go values of encoding/json.
func (p packed) value() any {
	switch p.kind() {
	case syntax.Mapping:
		entries := map[string]any{}
		for key, value := range p.entries() {
			entries[key] = value.value()
		}
		return entries
	case syntax.List:
		items := []any{}
		for _, item := range p.elements() {
			items = append(items, item.value())
		}
		return items
	case syntax.String:
		return p.body()
	case syntax.Bool:
		return p.isTrue()
	case syntax.Int, syntax.Float:
		return json.Number(p.body())
	}
	return nil
}

// json returns the value as JSON, or "" if it is null or unsettled.
func (p packed) json() string {
	if p.kind() == syntax.Null || !p.settled() {
		return ""
	}
	return toJSON(p.value())
}

// toJSON returns "" for a value with no JSON form, such as infinity.
func toJSON(value any) string {
	text, err := json.Marshal(value)
	if err != nil {
		return ""
	}
	return string(text)
}
