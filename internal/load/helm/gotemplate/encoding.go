package gotemplate

import (
	"encoding/json"
	"math"
	"slices"
	"strings"

	"github.com/BurntSushi/toml"
	yamlv2 "go.yaml.in/yaml/v2"
	yamlv3 "go.yaml.in/yaml/v3"

	"pulumi-k8s-lsp/internal/syntax"
	"pulumi-k8s-lsp/internal/syntax/yaml"
)

// toYAML writes a value with Helm's own encoder, and then finds each key and scalar in the result.
func (f *frame) toYAML(v Value) Text {
	f.measure(v.Data, 0)
	f.guessed = f.guessed || v.isOpen()
	switch data := v.Data.(type) {
	case nil:
		return encoded(v, "null")
	case map[string]any:
		if len(data) == 0 {
			return encoded(v, "{}")
		}
	case []any:
		if len(data) == 0 {
			return encoded(v, "[]")
		}
	case string:
		if isOpaque(data) {
			return Text{String: Opaque}
		}
	}
	written := Encode(v.Data)
	f.spend(len(written)/8, len(written))
	text := Text{String: written}
	for _, root := range yaml.Parse(&syntax.Source{Text: written}, yaml.Options{}).Roots {
		f.trace(&text, root, v)
	}
	return text
}

// Encode returns a value as toYaml writes it.
func Encode(data any) string {
	// Helm, too, writes nothing for what cannot be encoded.
	written, _ := yamlv2.Marshal(asJSON(data))
	return strings.TrimSuffix(string(written), "\n")
}

// asJSON gives a value the types that it would have after a trip through JSON, which Helm sends it on.
func asJSON(data any) any {
	switch data := data.(type) {
	case nil, string, bool, int, int64:
		return data
	case float64:
		if data == math.Trunc(data) && math.Abs(data) < math.MaxInt64 {
			return int64(data)
		}
		return data
	case map[string]any:
		converted := make(map[string]any, len(data))
		for key, item := range data {
			converted[key] = asJSON(item)
		}
		return converted
	case []any:
		if data == nil {
			return nil
		}
		converted := make([]any, len(data))
		for i, item := range data {
			converted[i] = asJSON(item)
		}
		return converted
	}
	var plain any
	if text, err := json.Marshal(data); err != nil || json.Unmarshal(text, &plain) != nil {
		return nil
	}
	return asJSON(plain)
}

func encoded(v Value, written string) Text {
	text := v.traced(written)
	if v.node() != nil && v.pieces == nil && len(text.Pieces) == 1 {
		text.Pieces[0].Encoded = true
	}
	return text
}

// trace adds to a text the pieces for a node that was parsed from it, and which spells a value.
func (f *frame) trace(text *Text, node *syntax.Node, v Value) {
	add := func(at syntax.Span, piece Piece) {
		piece.Start, piece.End, piece.Encoded, piece.Verbatim = at.Start, at.End, true, false
		text.Pieces = append(text.Pieces, piece)
	}
	switch data := v.Data.(type) {
	case map[string]any:
		for _, entry := range node.Entries() {
			child := f.entry(v, data, entry.Key)
			if key := keyValue(entry.Key, child); key.pieces != nil {
				add(entry.KeySpan, key.pieces[0])
			}
			f.trace(text, entry, child)
		}
	case []any:
		for i, item := range node.Elements()[:min(len(node.Elements()), len(data))] {
			f.trace(text, item, f.item(v, data, i))
		}
	}
	if len(node.Items) > 0 {
		return
	}
	own, _ := v.Data.(string)
	if pieces := v.traced(own).Pieces; len(pieces) > 0 {
		piece := pieces[max(slices.IndexFunc(pieces, func(p Piece) bool { return p.Node != nil }), 0)]
		piece.Derived = piece.Derived || len(pieces) > 1
		add(node.Span, piece)
	}
}

// fromYAML reads a mapping or a list, whose nodes stand where their text was written.
func (f *frame) fromYAML(name string, v Value, kind syntax.Kind) Value {
	text := f.text(name, v)
	f.spend(len(text.String)/8, 16*len(text.String))
	if isOpaque(text.String) || HasUnknownLine(text.String) {
		return Value{Data: Opaque}
	}
	read := yaml.Parse(&syntax.Source{Text: text.String}, yaml.Options{})
	isBroken := slices.ContainsFunc(read.Problems, func(p syntax.Problem) bool { return p.Fault == syntax.Malformed || p.Fault == syntax.LimitExceeded })
	isEmpty := len(read.Roots) == 0 || read.Roots[0].Kind == syntax.Null
	switch {
	case isBroken && HoldsUnknown(text.String):
		return Value{Data: Opaque}
	case isEmpty && !isBroken && kind == syntax.List:
		return Value{Data: []any{}}
	case isEmpty && !isBroken:
		return Value{Data: map[string]any{}}
	case (isBroken || read.Roots[0].Kind != kind) && kind == syntax.List:
		return Value{Data: []any{Random}}
	case isBroken || read.Roots[0].Kind != kind:
		// Helm gives the parser's complaint.
		return Value{Data: map[string]any{"Error": Random}}
	}
	root := read.Roots[0]
	root.Visit(func(n *syntax.Node) {
		f.spend(1, entrySize)
		n.Flags &^= syntax.Merged
		if n.KeySpan.Source != nil {
			n.KeySpan = text.SpanOf(n.KeySpan.Start, n.KeySpan.End)
		}
		n.Span = text.SpanOf(n.Span.Start, n.Span.End)
		// Its text may be only a part of what the span holds.
		n.Extend().Dialect = syntax.ReadOnly{}
	})
	return ValueOf(root)
}

// HasUnknownLine reports whether a whole line of a text is unknown, and so may stand for any number of entries.
func HasUnknownLine(text string) bool {
	if !strings.Contains(text, Opaque) {
		return false
	}
	for line := range strings.Lines(text) {
		if strings.HasPrefix(strings.TrimSpace(line), Opaque) && !strings.Contains(line, ":") {
			return true
		}
	}
	return false
}

func toPrettyYAML(data any) string {
	var written strings.Builder
	encoder := yamlv3.NewEncoder(&written)
	encoder.SetIndent(2)
	if encoder.Encode(data) != nil {
		return ""
	}
	return strings.TrimSuffix(written.String(), "\n")
}

// In all of these, as in Helm's, an error takes the place of the result.

func toTOML(data any) string {
	written, err := toml.Marshal(data)
	if err != nil {
		return err.Error()
	}
	return string(written)
}

func fromTOML(text string) map[string]any {
	read := map[string]any{}
	if err := toml.Unmarshal([]byte(text), &read); err != nil {
		read["Error"] = err.Error()
	}
	return read
}

func fromJSON(text string) map[string]any {
	read := map[string]any{}
	if err := json.Unmarshal([]byte(text), &read); err != nil {
		return map[string]any{"Error": err.Error()}
	}
	return read
}

func fromJSONArray(text string) []any {
	read := []any{}
	if err := json.Unmarshal([]byte(text), &read); err != nil {
		return []any{err.Error()}
	}
	return read
}
