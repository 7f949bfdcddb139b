package interpolation

import (
	"strings"
	"testing"

	"pulumi-k8s-lsp/internal/syntax"
)

func TestParse(t *testing.T) {
	for text, want := range map[string]string{
		"plain $x $(A)":           "plain $x $(A)",
		"$${HOME} $$(A)":          "${HOME} $(A)",
		"$$${a}":                  "$|<a>",
		`x${a-b:c.d[0]["e.\"}"]}`: `x|<a-b:c.d[0]["e.\"}"]>`,
		"${a}${b}":                "<a>|<b>",
		"ok ${a":                  `ok |error: "${" has no closing "}"`,
		"${}":                     "error: a reference must start with a name",
		"${[0]}":                  "error: a reference must start with a name",
		"${a[*]}":                 "error: " + badBracket,
		"${a[@]}":                 "error: " + badBracket,
	} {
		parts, err := Parse(text)
		var got []string
		for _, part := range parts {
			if part.Path != nil {
				part.Text = "<" + part.Path.String() + ">"
			}
			got = append(got, part.Text)
		}
		if err != nil {
			got = append(got, "error: "+err.Message)
		}
		if got := strings.Join(got, "|"); got != want {
			t.Errorf("Parse(%q) = %s, want %s", text, got, want)
		}
	}
}

func TestParsePath(t *testing.T) {
	for text, want := range map[string]string{
		"a.b[0].c": "a.b[0].c", "a.*.c": "a[*].c", `a["*"]`: "a[*]", `a.["b.c/d"]`: `a["b.c/d"]`, "/a/b": "/a/b",
		".a": "", "a.": "", "a[": "", `a["b`: "", `a["b"`: "", "a['k']": "", "a[name=web]": "", "a[]": "",
	} {
		path, err := ParsePath(text)
		if path.String() != want || (err != nil) != (want == "") {
			t.Errorf("ParsePath(%q) = %s, %v; want %q", text, path, err, want)
		}
	}
}

func TestCovers(t *testing.T) {
	for text, want := range map[string]bool{"spec": true, "*": true, "spec.replicas": true, "spec.paused": false, "spec.replicas.x": false, "": false} {
		if path, _ := ParsePath(text); path.Covers("spec", "replicas") != want {
			t.Errorf("%q covers spec.replicas: want %v", text, want)
		}
	}
}

func TestLocator(t *testing.T) {
	source := &syntax.Source{Text: "k: | # $x\n  $${a}\n  ${a} ${a}\n"}
	node := &syntax.Node{Kind: syntax.String, Style: syntax.Literal, Text: "$${a}\n${a} ${a}\n", Span: source.Span(3, len(source.Text))}
	parts, _ := Parse(node.Text)
	locator := NewLocator(node)
	for i, want := range map[int]int{1: 20, 3: 25} {
		if got := locator.Span(parts[i].Start, parts[i].End); got != source.Span(want, want+4) {
			t.Errorf("part %d is at %d, want %d", i, got.Start, want)
		}
	}
}

func FuzzParse(f *testing.F) {
	f.Add(`a $$ ${b.c[0]["d\""]} ${`)
	f.Fuzz(func(t *testing.T, text string) {
		parts, err := Parse(text)
		end := 0
		for _, part := range parts {
			if part.Start != end {
				t.Fatalf("a part starts at %d, after one that ends at %d", part.Start, end)
			}
			end = part.End
		}
		if err == nil && end != len(text) {
			t.Fatalf("the parts end at %d of %d", end, len(text))
		}
		if _, err := ParsePath(text); err != nil && err.End > len(text) {
			t.Fatalf("the error ends at %d of %d", err.End, len(text))
		}
	})
}
