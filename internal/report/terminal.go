package report

import (
	"strings"
	"unicode"

	"golang.org/x/text/width"
)

// The codes of terminal colours.
const (
	bold   = "1"
	dim    = "2"
	red    = "1;31"
	green  = "32"
	yellow = "1;33"
	blue   = "1;34"
)

// palette is true if the output is in colour.
type palette bool

func (p palette) paint(code, text string) string {
	if !p {
		return text
	}
	return "\x1b[" + code + "m" + text + "\x1b[0m"
}

// Printable makes a user's text safe for one line of a terminal or a CI log:
// it cannot move the cursor, reorder the line, or pass for a runner's command.
func Printable(text string) string {
	return commandEscaper.Replace(withoutControls(text))
}

var commandEscaper = strings.NewReplacer("\t", "    ", "##[", "## [", "##vso[", "## vso[")

// withoutControls replaces every control character but the tab.
func withoutControls(text string) string {
	return strings.Map(func(r rune) rune {
		if r != '\t' && unicode.IsControl(r) || r > unicode.MaxLatin1 && unicode.In(r, unicode.Bidi_Control, unicode.Zl, unicode.Zp) {
			return unicode.ReplacementChar
		}
		return r
	}, text)
}

// displayWidth returns how many columns of a terminal the text takes.
func displayWidth(text string) (columns int) {
	for _, r := range text {
		switch kind := width.LookupRune(r).Kind(); {
		case kind == width.EastAsianWide || kind == width.EastAsianFullwidth:
			columns += 2
		case !unicode.In(r, unicode.Mn, unicode.Cf):
			columns++
		}
	}
	return columns
}
