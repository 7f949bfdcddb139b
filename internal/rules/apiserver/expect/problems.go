package expect

import (
	"fmt"
	"strings"
	"unicode/utf8"
)

// Problem says what is wrong with a text, in words that follow the quoted
// text, or returns "". Unlike the assertions on nodes, it does not skip "".
//
// The problems below accept what apimachinery's validators accept, which a
// test confirms. They are loops because they run on every valid name.
type Problem func(text string) string

// Limits on the length of names.
const (
	MaxLabel     = 63
	MaxSubdomain = 253
	maxPortName  = 15
)

// DNSLabelProblem validates an RFC 1123 label.
func DNSLabelProblem(text string) string {
	if wrong := Alphabet(text, lowercase, "-", `lowercase letters, digits and "-"`); wrong != "" {
		return wrong
	}
	if wrong := ends(text); wrong != "" {
		return wrong
	}
	return TooLong(text, MaxLabel)
}

// DNS1035LabelProblem validates an RFC 1035 label.
func DNS1035LabelProblem(text string) string {
	if text != "" && isDigit(text[0]) {
		return "must start with a letter"
	}
	return DNSLabelProblem(text)
}

// DNSSubdomainProblem validates an RFC 1123 subdomain. Only the whole is limited in length.
func DNSSubdomainProblem(text string) string {
	if wrong := Alphabet(text, lowercase, "-.", `lowercase letters, digits, "-" and "."`); wrong != "" {
		return wrong
	}
	if wrong := ends(text); wrong != "" {
		return wrong
	}
	for i := 1; i < len(text)-1; i++ {
		if text[i] == '.' && (!Alphanumeric(text[i-1]) || !Alphanumeric(text[i+1])) {
			return "needs a letter or digit on both sides of each dot"
		}
	}
	return TooLong(text, MaxSubdomain)
}

// QualifiedNameProblem validates a label key.
func QualifiedNameProblem(text string) string {
	prefix, name, prefixed := strings.Cut(text, "/")
	switch {
	case text == "":
		return empty
	case !prefixed:
		return LabelValueProblem(text)
	case strings.Contains(name, "/"):
		return `can hold only one "/", as in example.com/name`
	case prefix == "" || name == "":
		return `needs text on both sides of "/", as in example.com/name`
	}
	if wrong := DNSSubdomainProblem(prefix); wrong != "" {
		return `has a part before "/" that ` + wrong
	}
	if wrong := LabelValueProblem(name); wrong != "" {
		return `has a part after "/" that ` + wrong
	}
	return ""
}

// LabelValueProblem validates a label value, which may be empty.
func LabelValueProblem(text string) string {
	if text == "" {
		return ""
	}
	if wrong := Alphabet(text, Alphanumeric, "-_.", `letters, digits, "-", "_" and "."`); wrong != "" {
		return wrong
	}
	if wrong := ends(text); wrong != "" {
		return wrong
	}
	return TooLong(text, MaxLabel)
}

// portNameProblem validates an IANA service name.
func portNameProblem(text string) string {
	if wrong := TooLong(text, maxPortName); wrong != "" {
		return wrong
	}
	if wrong := DNSLabelProblem(text); wrong != "" {
		return wrong
	}
	switch {
	case strings.Contains(text, "--"):
		return "cannot have two dashes in a row"
	case !strings.ContainsFunc(text, func(r rune) bool { return r >= 'a' }):
		return "needs at least one letter"
	}
	return ""
}

// ConfigKeyProblem validates a key of a ConfigMap or Secret, which may become a file name.
func ConfigKeyProblem(text string) string {
	if wrong := Alphabet(text, Alphanumeric, "-_.", `letters, digits, "-", "_" and "."`); wrong != "" {
		return wrong
	}
	if text == "." || strings.HasPrefix(text, "..") {
		return `cannot be "." or start with ".."`
	}
	return TooLong(text, MaxSubdomain)
}

// PathSegmentProblem validates a name that need only fit in a URL, such as a Role's.
func PathSegmentProblem(text string) string {
	if text == "." || text == ".." {
		return `cannot be "." or ".."`
	}
	if at := strings.IndexAny(text, "/%"); at >= 0 {
		return fmt.Sprintf("cannot hold %q", text[at:at+1])
	}
	return ""
}

// TooLong is the problem of a text with more than limit bytes.
func TooLong(text string, limit int) string {
	if len(text) > limit {
		return fmt.Sprintf("is %d characters long; the limit is %d", len(text), limit)
	}
	return ""
}

const empty = "must not be empty"

// Alphabet is the problem of a text that is empty, or has a character outside
// lowercase letters, digits, class and extra. The message spells those out as allowed.
func Alphabet(text string, class func(byte) bool, extra, allowed string) string {
	if text == "" {
		return empty
	}
	for i := range len(text) {
		switch c := text[i]; {
		case lowercase(c) || class(c) || strings.IndexByte(extra, c) >= 0:
		case 'A' <= c && c <= 'Z':
			return "cannot hold capitals; use " + allowed
		case c == ' ':
			return "cannot hold spaces; use " + allowed
		default:
			stray, _ := utf8.DecodeRuneInString(text[i:])
			return fmt.Sprintf("cannot hold %q; use %s", string(stray), allowed)
		}
	}
	return ""
}

func ends(text string) string {
	switch {
	case !Alphanumeric(text[0]):
		return "must start with a letter or digit"
	case !Alphanumeric(text[len(text)-1]):
		return "must end with a letter or digit"
	}
	return ""
}

// Alphanumeric reports whether c is an ASCII letter or digit.
func Alphanumeric(c byte) bool { return lowercase(c) || 'A' <= c && c <= 'Z' }

func lowercase(c byte) bool { return 'a' <= c && c <= 'z' || isDigit(c) }

func isDigit(c byte) bool { return '0' <= c && c <= '9' }
