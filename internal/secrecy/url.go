// Package secrecy finds, by text alone, what a report must not show. It needs no
// valid syntax, so it still holds where a mistake hides a secret from the rules.
package secrecy

import (
	"regexp"
	"strings"
)

// Hidden stands for a secret of any length.
const Hidden = "***"

var (
	// userInfo runs to the last "@", since people do not always escape one in a password.
	userInfo      = regexp.MustCompile(`(?i)([a-z][a-z0-9+.-]*):(?://|\\/\\/)([^\s"'/:@]*)(:[^\s"']*)?@`)
	portAndPath   = regexp.MustCompile(`^:[0-9]+[/,?]`)
	secretInQuery = regexp.MustCompile(`(?i)[?&;](?:\w*[_-])?(?:password|passwd|pwd|token|secret|sig|signature|apikey)=([^\s"'&;]+)`)
)

// InURLs returns the passwords and tokens in a text's URLs.
func InURLs(text string) (found []Range) {
	if !strings.Contains(text, "//") && !strings.Contains(text, `\/`) {
		return nil
	}
	// The patterns are slow and never span lines, so they get only the lines that may match.
	offset := 0
	for line := range strings.Lines(text) {
		if strings.Contains(line, "@") && strings.Contains(line, "/") || strings.Contains(line, "=") && strings.ContainsAny(line, "?&;") {
			for _, secret := range inLine(line) {
				found = append(found, Range{offset + secret.Start, offset + secret.End})
			}
		}
		offset += len(line)
	}
	return found
}

func inLine(text string) (found []Range) {
	for _, match := range userInfo.FindAllStringSubmatchIndex(text, -1) {
		scheme, user := text[match[2]:match[3]], Range{match[4], match[5]}
		switch hasPassword := match[6] >= 0; {
		case strings.HasPrefix(text[match[1]:], "sha256:"):
		case hasPassword && portAndPath.MatchString(text[match[6]:match[7]]):
		case hasPassword && !isFiller(text[match[6]+1:match[7]]):
			found = append(found, Range{match[6] + 1, match[7]})
		case strings.Contains(strings.ToLower(scheme), "http") && user.End > user.Start:
			found = append(found, user) // Git hosts take a token in the user's place.
		}
	}
	for _, match := range secretInQuery.FindAllStringSubmatchIndex(text, -1) {
		found = append(found, Range{match[2], match[3]})
	}
	return found
}

// isFiller reports whether a password is one that goes with a token in the user's place.
func isFiller(password string) bool { return password == "" || password == "x-oauth-basic" }

// Redact returns a text without the passwords and tokens in its URLs.
func Redact(text string) string {
	found := InURLs(text)
	if len(found) == 0 {
		return text
	}
	var redacted strings.Builder
	shown := 0
	for _, secret := range Merge(found) {
		redacted.WriteString(text[shown:secret.Start] + Hidden)
		shown = secret.End
	}
	return redacted.String() + text[shown:]
}
