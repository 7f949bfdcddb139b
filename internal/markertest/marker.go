package markertest

import (
	"regexp"
	"strconv"
	"strings"
	"testing"

	"pulumi-k8s-lsp/internal/engine"
	"pulumi-k8s-lsp/internal/rules"
)

// marker is one expected finding.
type marker struct {
	file                string
	line                int
	text, rule, message string
	fix                 string
	unsafe              bool
}

const quoted = `("(?:[^"\\]|\\.)*"|` + "`[^`]*`" + `)`

var (
	markerStart = regexp.MustCompile(` *(#|//)@ diag\(`)
	markerForm  = regexp.MustCompile(
		`^diag\(` + quoted + `, *([a-z0-9-]+)(?:, *` + quoted + `)?\)(?:, *fix\(([\w-]+)(, *unsafe)?\))?(?:, *|\s*$)`)
)

func stripMarkers(t *testing.T, file, text string) (string, []marker) {
	var stripped strings.Builder
	var markers []marker
	number := 0
	for line := range strings.Lines(text) {
		number++
		start := markerStart.FindStringIndex(line)
		if start == nil {
			stripped.WriteString(line)
			continue
		}
		stripped.WriteString(line[:start[0]] + "\n")
		for rest := line[start[1]-len("diag("):]; rest != ""; {
			match := markerForm.FindStringSubmatch(rest)
			if match == nil {
				t.Fatalf("%s:%d: malformed marker %q", file, number, rest)
			}
			markers = append(markers, marker{file, number, unquote(t, match[1]), match[2], unquote(t, match[3]), match[4], match[5] != ""})
			rest = rest[len(match[0]):]
		}
	}
	return stripped.String(), markers
}

func unquote(t *testing.T, literal string) string {
	text, err := strconv.Unquote(literal)
	if err != nil && literal != "" {
		t.Fatalf("malformed string %s in a marker", literal)
	}
	return text
}

func (m marker) matches(run *engine.Run, finding *rules.Finding) bool {
	file, line, text := where(run, finding)
	return file == m.file && line == m.line && text == m.text && finding.Rule.ID == m.rule && strings.Contains(finding.Message, m.message)
}
