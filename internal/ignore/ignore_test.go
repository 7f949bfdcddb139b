package ignore_test

import (
	"math/rand/v2"
	"strings"
	"testing"

	"pulumi-k8s-lsp/internal/engine"
	"pulumi-k8s-lsp/internal/ignore"
	"pulumi-k8s-lsp/internal/markertest"
	"pulumi-k8s-lsp/internal/rules"
	"pulumi-k8s-lsp/internal/syntax"
)

func TestFixtures(t *testing.T) { markertest.Run(t, "testdata") }

// spelt writes out "§", which stands for the words of an ignore comment.
func spelt(text string) string {
	return strings.ReplaceAll(text, "§", "pulumi-k8s-lsp: ignore missing-field")
}

func findingAt(offset int) *rules.Finding {
	return &rules.Finding{Rule: rules.MissingField, Location: syntax.Location{Path: "/a", Start: offset, End: offset}}
}

// In scopes, a finding on each QUIET is silenced, and none on a LOUD.
var scopes = []struct {
	name     string
	language ignore.Language
	text     string
}{
	{"own line", ignore.YAML, "LOUD: 1\nQUIET: # §\n  LOUD: 1\n"},
	{"entry below", ignore.YAML, "a:\n  # §\n\n  # why\n  QUIET:\n    b: QUIET\n# aside\n    c: QUIET\n  LOUD: 1\n"},
	{"level list", ignore.YAML, "# §\na:\n- QUIET\n- QUIET\nLOUD: 1"},
	{"item", ignore.YAML, "a:\n# §\n- b: QUIET\n  c: QUIET\n- LOUD"},
	{"nested", ignore.YAML, "# §\na:\n  b: QUIET # §\n  c: QUIET\nLOUD: 1"},
	{"not the next document", ignore.YAML, "a: 1\n# §\n---\nLOUD: 1"},
	{"quoted", ignore.YAML, "LOUD: \"a # §\"\nb: 'a\n  # §\n  '\nLOUD2: 1\n\"k # §\": LOUD"},
	{"no space", ignore.YAML, "LOUD: a# §"},
	{"apostrophe", ignore.YAML, "QUIET: it's # §"},
	{"block scalar", ignore.YAML, "a: |\n  LOUD # §\n  # §\nLOUD: 1"},
	{"block header", ignore.YAML, "QUIET: | # §\n  LOUD\n"},
	{"after a block scalar", ignore.YAML, "a: |\n  text\n# §\nb: |\n  QUIET\nLOUD: 1"},
	{"flow", ignore.YAML, "a: {\n  QUIET: 1, # §\n  LOUD: 2}"},
	{"after another comment", ignore.YAML, "QUIET: 1 # yamllint disable-line # §\n# b: 1 # §\nLOUD: 1"},
	{"template comment", ignore.YAML, "a:\n  {{- /* § */}}\n  {{- if .x }}\n  QUIET: {{ .y }}\n  {{- end }}\n  LOUD: 1\n  c: QUIET {{/* §*/}}"},
	{"template string", ignore.YAML, "LOUD: {{ .x | default \" # §\" }}\nQUIET: {{ \"it's\" }} # §"},
	{"template branches", ignore.YAML, "{{ if .x }}\na: |\n  LOUD # §\n{{ else }}\na: |\n{{ .y | indent 2 }}\n  LOUD # §\n{{ end }}"},
	{"stray braces", ignore.YAML, "a: '{{'\nQUIET: 1 # §\nb: '}}'"},
	{"slashes", ignore.TypeScript, "f({\n  // §\n  a: {\n    b: QUIET,\n  },\n  c: LOUD,\n  d: QUIET, /* § */\n})"},
	{"script strings", ignore.TypeScript, "LOUD = \"\\\" // §\"\nx = `${`a`}\n// §\nLOUD`\nQUIET = /[/\"]/ // §\nQUIET = a / 2 // §\nLOUD # §"},
	{"dedented string", ignore.TypeScript, "  // §\n  a: `\nQUIET\n`,\n  LOUD: 1"},
	{"hashes", ignore.Python, "f(\n    # §\n    a=g(\n        QUIET),\n    b=LOUD,\n    c=QUIET,  # noqa  # §\n)"},
	{"python strings", ignore.Python, "a = '''it's\n# §\nLOUD'''\nLOUD = '# §'\nLOUD // §"},
}

func TestScopes(t *testing.T) {
	for _, c := range scopes {
		for _, newline := range []string{"\n", "\r\n"} {
			text := strings.ReplaceAll(spelt(c.text), "\n", newline)
			comments := ignore.Read("/a", text, c.language)
			for at := range text {
				quiet := strings.HasPrefix(text[at:], "QUIET")
				if (quiet || strings.HasPrefix(text[at:], "LOUD")) && comments.Silences(findingAt(at), ignore.Usage{}) != quiet {
					t.Errorf("%s: wrong after %q", c.name, text[:at])
				}
			}
		}
	}
}

func TestAdd(t *testing.T) {
	for _, c := range []struct {
		language     ignore.Language
		before, want string
	}{
		{ignore.YAML, "a:\r\n  - HERE: 1\r\n", "a:\r\n  # §\r\n  - HERE: 1\r\n"},
		{ignore.YAML, "a:\n  b: |\n    x\n    HERE\n", "a:\n  # §\n  b: |\n    x\n    HERE\n"},
		{ignore.YAML, "a: one\n  HERE\n", "# §\na: one\n  HERE\n"},
		{ignore.YAML, "a:\n  {{- HERE }}\n", "a:\n  {{- /* § */}}\n  {{- HERE }}\n"},
		{ignore.YAML, "# pulumi-k8s-lsp: ignore wrong-type -- why\nHERE: 1", "# pulumi-k8s-lsp: ignore wrong-type, missing-field -- why\nHERE: 1"},
		{ignore.YAML, `{"a": "HERE"}`, `{"a": "HERE"}`},
		{ignore.TypeScript, "f({\n\ta: `x\nHERE`})", "f({\n\t// §\n\ta: `x\nHERE`})"},
		{ignore.Python, "a = \\\n  HERE", "# §\na = \\\n  HERE"},
	} {
		got := engine.Apply(c.before, ignore.Add(c.before, c.language, findingAt(strings.Index(c.before, "HERE"))))
		if got != spelt(c.want) {
			t.Errorf("%q became %q", c.before, got)
		}
		if got != c.before && !ignore.Read("/a", got, c.language).Silences(findingAt(strings.Index(got, "HERE")), ignore.Usage{}) {
			t.Errorf("%q does not silence its finding", got)
		}
	}
}

func TestDamagedTextKeepsEditsInside(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	junk := []string{"", "\n", "\r", "{{", "}}", "{{/*", "*/}}", "/*", "`", "${", `"`, "'", `\`, "#", "|", "\n---\n", spelt(" # §"), spelt("// §,")}
	for range 5000 {
		c := scopes[random.IntN(len(scopes))]
		text := spelt(c.text)
		for range 4 {
			at := random.IntN(len(text) + 1)
			text = text[:at] + junk[random.IntN(len(junk))] + text[min(at+random.IntN(3), len(text)):]
		}
		edits := ignore.Add(text, c.language, findingAt(random.IntN(len(text)+1)))
		if comments := ignore.Read("/a", text, c.language); comments != nil {
			for _, hint := range comments.Unused(engine.Registry(), ignore.Usage{}) {
				edits = append(edits, hint.Fixes[0].Edits...)
			}
		}
		for _, edit := range edits {
			if edit.Start < 0 || edit.End < edit.Start || edit.End > len(text) {
				t.Fatalf("%v is outside %q", edit, text)
			}
		}
	}
}

func BenchmarkRead(b *testing.B) {
	plain := strings.Repeat("apiVersion: v1\nkind: ConfigMap\nmetadata:\n  name: a\ndata:\n  port: 8080\n---\n", 1000)
	for name, text := range map[string]string{"none": plain, "one": spelt("# §\n") + plain, "many": strings.ReplaceAll(plain, "8080", spelt("8080 # §"))} {
		b.Run(name, func(b *testing.B) {
			b.SetBytes(int64(len(text)))
			for b.Loop() {
				ignore.Read("/a", text, ignore.YAML)
			}
		})
	}
}
