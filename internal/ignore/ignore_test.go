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
	language syntax.Language
	text     string
}{
	{"own line", syntax.YAML, "LOUD: 1\nQUIET: # §\n  LOUD: 1\n"},
	{"entry below", syntax.YAML, "a:\n  # §\n\n  # why\n  QUIET:\n    b: QUIET\n# aside\n    c: QUIET\n  LOUD: 1\n"},
	{"level list", syntax.YAML, "# §\na:\n- QUIET\n- QUIET\nLOUD: 1"},
	{"item", syntax.YAML, "a:\n# §\n- b: QUIET\n  c: QUIET\n- LOUD"},
	{"nested", syntax.YAML, "# §\na:\n  b: QUIET # §\n  c: QUIET\nLOUD: 1"},
	{"not the next document", syntax.YAML, "a: 1\n# §\n---\nLOUD: 1"},
	{"quoted", syntax.YAML, "LOUD: \"a # §\"\nb: 'a\n  # §\n  '\nLOUD2: 1\n\"k # §\": LOUD"},
	{"no space", syntax.YAML, "LOUD: a# §"},
	{"apostrophe", syntax.YAML, "QUIET: it's # §"},
	{"block scalar", syntax.YAML, "a: |\n  LOUD # §\n  # §\nLOUD: 1"},
	{"block header", syntax.YAML, "QUIET: | # §\n  LOUD\n"},
	{"after a block scalar", syntax.YAML, "a: |\n  text\n# §\nb: |\n  QUIET\nLOUD: 1"},
	{"flow", syntax.YAML, "a: {\n  QUIET: 1, # §\n  LOUD: 2}"},
	{"after another comment", syntax.YAML, "QUIET: 1 # yamllint disable-line # §\n# b: 1 # §\nLOUD: 1"},
	{"template comment", syntax.YAML, "a:\n  {{- /* § */}}\n  {{- if .x }}\n  QUIET: {{ .y }}\n  {{- end }}\n  LOUD: 1\n  c: QUIET {{/* §*/}}"},
	{"template string", syntax.YAML, "LOUD: {{ .x | default \" # §\" }}\nQUIET: {{ \"it's\" }} # §"},
	{"template branches", syntax.YAML, "{{ if .x }}\na: |\n  LOUD # §\n{{ else }}\na: |\n{{ .y | indent 2 }}\n  LOUD # §\n{{ end }}"},
	{"stray braces", syntax.YAML, "a: '{{'\nQUIET: 1 # §\nb: '}}'"},
	{"slashes", syntax.TypeScript, "f({\n  // §\n  a: {\n    b: QUIET,\n  },\n  c: LOUD,\n  d: QUIET, /* § */\n})"},
	{"script strings", syntax.TypeScript, "LOUD = \"\\\" // §\"\nx = `${`a`}\n// §\nLOUD`\nQUIET = /[/\"]/ // §\nQUIET = a / 2 // §\nLOUD # §"},
	{"dedented string", syntax.TypeScript, "  // §\n  a: `\nQUIET\n`,\n  LOUD: 1"},
	{"hashes", syntax.Python, "f(\n    # §\n    a=g(\n        QUIET),\n    b=LOUD,\n    c=QUIET,  # noqa  # §\n)"},
	{"lone carriage returns", syntax.Python, "QUIET = 1  # §\rLOUD = 1\r# §\rQUIET = 2\rLOUD = 2"},
	{"python strings", syntax.Python, "a = '''it's\n# §\nLOUD'''\nLOUD = '# §'\nLOUD // §"},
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
		language     syntax.Language
		before, want string
	}{
		{syntax.YAML, "a:\r\n  - HERE: 1\r\n", "a:\r\n  # §\r\n  - HERE: 1\r\n"},
		{syntax.YAML, "a:\n  b: |\n    x\n    HERE\n", "a:\n  # §\n  b: |\n    x\n    HERE\n"},
		{syntax.Python, "a = 1\rb = HERE\r", "a = 1\r# §\rb = HERE\r"},
		{syntax.YAML, "a: one\n  HERE\n", "# §\na: one\n  HERE\n"},
		{syntax.YAML, "a:\n  {{- HERE }}\n", "a:\n  {{- /* § */}}\n  {{- HERE }}\n"},
		{syntax.YAML, "# pulumi-k8s-lsp: ignore wrong-type -- why\nHERE: 1", "# pulumi-k8s-lsp: ignore wrong-type, missing-field -- why\nHERE: 1"},
		{syntax.YAML, `{"a": "HERE"}`, `{"a": "HERE"}`},
		{syntax.TypeScript, "f({\n\ta: `x\nHERE`})", "f({\n\t// §\n\ta: `x\nHERE`})"},
		{syntax.Python, "a = \\\n  HERE", "# §\na = \\\n  HERE"},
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
				ignore.Read("/a", text, syntax.YAML)
			}
		})
	}
}
