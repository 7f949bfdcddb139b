package cluster

import (
	"encoding/base64"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"pulumi-k8s-lsp/internal/rules"
	"pulumi-k8s-lsp/internal/syntax"
)

// maxMessage bounds what a finding repeats of a server's text.
const maxMessage = 1200

// report adds a finding on the nearest text to a draft, or with nil on the object's kind.
func (q *question) report(rule *rules.Rule, at *draft, format string, args ...any) *rules.Finding {
	finding := &rules.Finding{
		Rule: rule, Group: rule.Group, Severity: rule.Severity, Location: q.placeOf(at),
		Message: shorten(q.scrub(oneLine(fmt.Sprintf(format, args...))), maxMessage), Field: at.written().PathFrom(q.Root),
	}
	repeats := func(other *rules.Finding) bool {
		return other.Location == finding.Location && other.Message == finding.Message
	}
	if finding.Location.Path != "" && !slices.ContainsFunc(q.answer.Findings, repeats) {
		q.answer.Findings = append(q.answer.Findings, finding)
	}
	return finding
}

func (q *question) placeOf(at *draft) syntax.Location {
	if node := at.written(); node != nil && node != q.Root {
		return node.Mention().Location()
	}
	return q.Heading().Location()
}

// readOffline collects the object's offline findings, and the values that are masked in it.
func (q *question) readOffline() {
	places := map[syntax.Location]bool{q.Heading().Location(): true}
	q.Root.Visit(func(n *syntax.Node) {
		places[n.Span.Location()], places[n.KeySpan.Location()] = true, true
		if n.Is(syntax.Sensitive|syntax.Secret) && n.Kind != syntax.Unknown && n.Text != "" {
			q.secrets = append(q.secrets, spellingsOf(n.Text)...)
		}
	})
	// A value may hold a shorter one.
	slices.SortFunc(q.secrets, func(a, b string) int { return len(b) - len(a) })
	for _, finding := range q.Offline {
		if places[finding.Location] || holds(q.answer.Extent, finding.Location) {
			q.offline = append(q.offline, finding)
		}
	}
}

func holds(outer, inner syntax.Location) bool {
	return outer.Path == inner.Path && outer.Start <= inner.Start && inner.End <= outer.End
}

// hasOfflineError reports whether the object has an offline error, which the server's validation would only repeat.
func (q *question) hasOfflineError() bool {
	return slices.ContainsFunc(q.offline, (*rules.Finding).IsError)
}

// reportedOffline reports whether a finding of at least some severity lies in a draft's text.
func (q *question) reportedOffline(at *draft, severity rules.Severity) bool {
	node := at.written()
	return node != nil && slices.ContainsFunc(q.offline, func(finding *rules.Finding) bool {
		return finding.Severity <= severity &&
			(holds(node.Span.Location(), finding.Location) || node.KeySpan.Location() == finding.Location)
	})
}

// spellingsOf returns the forms in which a server or webhook may repeat a value.
func spellingsOf(value string) (all []string) {
	forms := []string{value, base64.StdEncoding.EncodeToString([]byte(value))}
	if decoded, err := base64.StdEncoding.DecodeString(value); err == nil {
		forms = append(forms, string(decoded))
	}
	for _, form := range forms {
		quoted := strconv.Quote(form)
		all = append(all, oneLine(form), oneLine(quoted[1:len(quoted)-1]))
	}
	return slices.DeleteFunc(slices.Compact(all), func(form string) bool { return form == "" })
}

// scrub hides the object's masked values in a text from the cluster.
func (q *question) scrub(message string) string {
	// A shorter value is hidden only where it is a word by itself, or no message would stay legible.
	const shortestDistinctive = 6
	inWord := func(text string, i int) bool {
		return i >= 0 && i < len(text) && (unicode.IsLetter(rune(text[i])) || unicode.IsDigit(rune(text[i])))
	}
	for _, secret := range q.secrets {
		var scrubbed strings.Builder
		for from := 0; ; {
			found := strings.Index(message[from:], secret)
			if found < 0 {
				message = scrubbed.String() + message[from:]
				break
			}
			start, end := from+found, from+found+len(secret)
			if len(secret) < shortestDistinctive && (inWord(message, start-1) || inWord(message, end)) {
				scrubbed.WriteString(message[from:end])
			} else {
				scrubbed.WriteString(message[from:start] + "***")
			}
			from = end
		}
	}
	return message
}
