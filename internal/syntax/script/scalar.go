package script

import (
	"math"
	"strconv"
	"strings"
	"unicode/utf16"
	"unicode/utf8"
)

// NumberExpr returns the expression for a number as any language writes it.
func NumberExpr(written string) *Expr {
	written = strings.ReplaceAll(written, "_", "")
	if whole, err := strconv.ParseInt(written, 0, 64); err == nil {
		return &Expr{Op: OpNumber, Text: strconv.FormatInt(whole, 10)}
	}
	if value, err := strconv.ParseFloat(written, 64); err == nil {
		return &Expr{Op: OpNumber, Text: formatNumber(value)}
	}
	return &Expr{Op: OpOpaque}
}

// Negative returns the expression for "-e".
func Negative(e *Expr) *Expr {
	switch {
	case e.Op != OpNumber || strings.HasPrefix(e.Text, "-"):
		return &Expr{Op: OpOpaque, X: e}
	case e.Text == "0":
		return e
	}
	return &Expr{Op: OpNumber, Text: "-" + e.Text}
}

// StringAt returns the expression for a string that is written at a token.
func StringAt(text string, at Token) *Expr {
	return &Expr{Op: OpString, Text: text, Start: int(at.Start), End: int(at.End)}
}

// WithNewlines returns a string's text with "\n" for each line break, as the languages read it.
func WithNewlines(text string) string {
	if !strings.Contains(text, "\r") {
		return text
	}
	return strings.ReplaceAll(strings.ReplaceAll(text, "\r\n", "\n"), "\r", "\n")
}

// Escapes says how a language reads a backslash, beyond the escapes that all have.
type Escapes struct {
	// Long reads \U with eight digits.
	Long bool
	// Unsure are the letters of further escapes, whose value is not worked out.
	Unsure string
	// KeepsUnknown leaves the backslash before any other letter.
	KeepsUnknown bool
}

// Unescape returns the value of a string's text, and whether it is certain.
func (e Escapes) Unescape(text string) (string, bool) {
	text = WithNewlines(text)
	if !strings.Contains(text, `\`) {
		return text, true
	}
	var value strings.Builder
	for {
		before, after, found := strings.Cut(text, `\`)
		if value.WriteString(before); !found || after == "" {
			return value.String(), true
		}
		c, rest := after[0], after[1:]
		switch simple := strings.IndexByte("ntrbfv", c); {
		case simple >= 0:
			value.WriteByte("\n\t\r\b\f\v"[simple])
		case c == '\n':
		case c == 'x' || c == 'u' || c == 'U' && e.Long:
			r, length := codePoint(c, rest)
			if length == 0 || utf16.IsSurrogate(r) {
				return "", false
			}
			value.WriteRune(r)
			rest = rest[length:]
		case c >= '0' && c <= '9', strings.IndexByte(e.Unsure, c) >= 0:
			return "", false
		case e.KeepsUnknown && c != '\\' && c != '"' && c != '\'':
			value.WriteByte('\\')
			value.WriteByte(c)
		default:
			value.WriteByte(c)
		}
		text = rest
	}
}

// codePoint reads the digits after \x, \u or \U. Their length is 0 if they are malformed.
func codePoint(escape byte, text string) (rune, int) {
	length := []int{2, 4, 8}[strings.IndexByte("xuU", escape)]
	digits := text[:min(length, len(text))]
	if escape == 'u' && strings.HasPrefix(text, "{") {
		length = strings.IndexByte(text[:min(len(text), 10)], '}') + 1
		digits = text[1:max(length-1, 1)]
	}
	value, err := strconv.ParseUint(digits, 16, 32)
	if err != nil || length > len(text) || value > utf8.MaxRune {
		return 0, 0
	}
	return rune(value), length
}

// formatNumber writes a number as the Text of an expression or value.
func formatNumber(value float64) string {
	if value == 0 {
		return "0"
	}
	if math.Abs(value) < 1e21 {
		return strconv.FormatFloat(value, 'f', -1, 64)
	}
	return strconv.FormatFloat(value, 'g', -1, 64)
}
