package script

import (
	"encoding/json"
	"strconv"
	"strings"

	"pulumi-k8s-lsp/internal/syntax"
)

// Render returns a value as source text, with no type's name.
func (d Dialect) Render(value any) string { return d.render(Literal{}, value) }

func (l *literal) describe() Literal {
	described := Literal{File: l.file, Keywords: l.keywords}
	if t := l.expr.X; l.expr.Op == OpComposite && t != nil {
		described.Type = l.file.Source.Text[t.Start:t.End]
	}
	return described
}

func kindOf(value any) syntax.Kind {
	switch value.(type) {
	case string:
		return syntax.String
	case bool:
		return syntax.Bool
	case int, int64:
		return syntax.Int
	case float64:
		return syntax.Float
	case []any:
		return syntax.List
	case syntax.Pairs:
		return syntax.Mapping
	}
	return syntax.Unknown
}

// brackets returns what stands around a new value within a literal, and whether one can be written there.
func (d Dialect) brackets(in Literal, kind syntax.Kind) (before, after string, ok bool) {
	switch {
	case d.Typed != nil && in.File != nil:
		return d.Typed(in, kind)
	case kind == syntax.List:
		return "[", "]", true
	case kind == syntax.Mapping:
		return "{", "}", true
	}
	return "", "", true
}

// render returns a value as it is written within a literal, or "".
func (d Dialect) render(in Literal, value any) string {
	if code, isCode := value.(Code); isCode {
		return string(code)
	}
	before, after, ok := d.brackets(in, kindOf(value))
	if !ok {
		return ""
	}
	inner := Literal{File: in.File, Type: strings.TrimSuffix(before, "{")}
	var parts []string
	switch value := value.(type) {
	case []any:
		for _, item := range value {
			parts = append(parts, d.render(inner, item))
			ok = ok && parts[len(parts)-1] != ""
		}
	case syntax.Pairs:
		for _, pair := range value {
			text := d.render(inner, pair.Value)
			parts, ok = append(parts, d.key(nil, pair.Key)+text), ok && text != ""
		}
		if len(parts) > 0 {
			before, after = before+d.Padding, d.Padding+after
		}
	default:
		parts = []string{d.scalar(value)}
		ok = parts[0] != ""
	}
	if !ok {
		return ""
	}
	return before + strings.Join(parts, ", ") + after
}

func (d Dialect) scalar(value any) string {
	switch value := value.(type) {
	case string:
		var text strings.Builder
		encoder := json.NewEncoder(&text)
		encoder.SetEscapeHTML(false)
		if encoder.Encode(value) != nil {
			return ""
		}
		return strings.TrimSuffix(text.String(), "\n")
	case bool:
		if value {
			return d.True
		}
		return d.False
	case int:
		return strconv.Itoa(value)
	case int64:
		return strconv.FormatInt(value, 10)
	case float64:
		return formatNumber(value)
	}
	return ""
}

// name returns a key as it is written in a literal, or "" if it cannot be. A nil literal is a new one.
func (d Dialect) name(in *literal, key string) string {
	word := key != "" && !IsNumberStart(key, 0) && IsWordByte(key[0]) && WordEnd(key, 0) == len(key)
	switch keyword := in != nil && in.keywords; {
	case keyword && (!word || strings.Contains(key, "$") || d.Respell == nil || d.Respell(key) == key+"_"):
		return ""
	case keyword, word && d.BareKeys:
		return key
	}
	return d.scalar(key)
}

// key returns all that precedes a field's value, or "".
func (d Dialect) key(in *literal, key string) string {
	switch name := d.name(in, key); {
	case name == "":
		return ""
	case in != nil && in.keywords:
		return name + d.KeywordSeparator
	default:
		return name + ": "
	}
}
