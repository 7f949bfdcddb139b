package gotemplate

import (
	"errors"
	"fmt"
	"maps"
	"math/rand/v2"
	"regexp"
	"slices"
	"strings"
	"testing"
	"text/template"
	"unicode/utf8"

	"github.com/Masterminds/sprig/v3"
	helmyaml "sigs.k8s.io/yaml"

	"pulumi-k8s-lsp/internal/syntax"
	"pulumi-k8s-lsp/internal/syntax/yaml"
)

const sampleValues = `
text: hello world
blank: ""
whole: 3
part: 1.5
"yes": true
"no": false
none: null
list: [1, b, {c: d}, null]
bare: []
map: {a: 1, b: {c: d}, e: "", f: null}
other: {a: 0, b: {g: h}, e: i, f: [j]}
hollow: {}
`

// FuzzTemplate holds that we print what text/template does, and fail where it fails.
func FuzzTemplate(f *testing.F) {
	for _, text := range []string{
		`a {{- .text | quote }} {{ .none }} {{ .absent }} {{ .map.b.c }} {{ 0x1F }} {{ 'a' }} {{ 1e3 }}`,
		`{{ range $i, $v := .list }}{{ if eq $i 1 }}{{ continue }}{{ else if not $v }}{{ break }}{{ end }}{{ $v }}{{ else }}a{{ end }}`,
		`{{ define "a" }}{{ index . "b" 0 }}{{ end }}{{ include "a" (dict "b" (list 1)) | nindent 2 }}{{ template "a" (dict "b" "c") }}`,
		`{{ $a := 1 }}{{ with .blank }}a{{ else with .map }}{{ $a = .a }}{{ end }}{{ $a }}{{ or .no .whole }}{{ and .none .none.a }}`,
		`{{ nil | list }}`, `{{ range $i, $v := 1 }}{{ end }}`, `{{ dict .none 1 }}`, `{{ index .none }}`,
		`{{ nindent 2.0 "a" }}`, `{{ seq 1.5 }}`, `{{ gt .yes .no }}`, `{{ set (.none) "a" 1 }}`,
		`{{ merge (deepCopy .map) .other | toYaml }}{{ set .hollow "a" (append .bare 1) }}{{ get .map "z" }}{{ ternary 1 2 (lt .part 2.0) }}`,
	} {
		f.Add(text)
	}
	f.Fuzz(compareWithGo)
}

// FuzzExpressions is FuzzTemplate for templates that parse, which changing bytes seldom gives.
func FuzzExpressions(f *testing.F) {
	f.Add(uint64(0))
	f.Fuzz(func(t *testing.T, seed uint64) {
		g := generator{rand.New(rand.NewPCG(seed, 0))}
		for range 200 {
			compareWithGo(t, g.template())
		}
	})
}

// notCompared finds Helm's functions that Go lacks, and those that we let go on or whose result we fix on purpose.
var notCompared = regexp.MustCompile(`tpl|required|fail|lookup|call|getHostByName|keys|values|[Ff]rom[A-Z]|Toml|YamlPretty|ToYaml|%[^a-zA-Z]*[pT]`)

func compareWithGo(t *testing.T, text string) {
	if !utf8.ValidString(text) || HoldsUnknown(text) {
		return
	}
	parsed, failure := Parse("main", TextOf(&syntax.Source{Path: "/a", Text: text}))
	var output Output
	if failure == nil && parsed["main"] != nil {
		values := yaml.Parse(&syntax.Source{Path: "/values.yaml", Text: sampleValues}, yaml.Options{}).Roots[0]
		output, failure = (&Evaluator{Definitions: parsed}).Run(parsed["main"], ValueOf(values))
	}
	for _, piece := range output.Pieces {
		if piece.Start < 0 || piece.End < piece.Start || piece.End > len(output.String) {
			t.Fatalf("%s has a piece outside its output", text)
		}
	}
	if failure != nil && failure.IsLimit || failure == nil && output.Incomplete || HoldsUnknown(output.String) || notCompared.MatchString(text) {
		return
	}
	for name := range varying {
		if strings.Contains(text, name) {
			return
		}
	}
	switch want, err := runWithGo(t, text); {
	case err == nil && failure != nil:
		t.Errorf("%s\nfails (%s), but Go prints %q", text, failure.Message, want)
	case err != nil && failure == nil:
		t.Errorf("%s\nprints %q, but Go fails: %v", text, output.String, err)
	case err == nil && output.String != want:
		t.Errorf("%s\nprints %q, but Go prints %q", text, output.String, want)
	}
}

// runWithGo sets up text/template as Helm does.
func runWithGo(t *testing.T, text string) (string, error) {
	var values map[string]any
	if err := helmyaml.Unmarshal([]byte(sampleValues), &values); err != nil {
		t.Fatal(err)
	}
	root, depth := template.New("main").Option("missingkey=zero"), 0
	include := func(name string, dot any) (string, error) {
		if depth++; depth > maxDepth {
			return "", errors.New("too deep")
		}
		var out strings.Builder
		err := root.ExecuteTemplate(&out, name, dot)
		depth--
		return out.String(), err
	}
	functions := sprig.TxtFuncMap()
	delete(functions, "env")
	delete(functions, "expandenv")
	functions["include"] = include
	functions["toYaml"] = func(value any) string {
		written, _ := helmyaml.Marshal(value)
		return strings.TrimSuffix(string(written), "\n")
	}
	if _, err := root.Funcs(functions).Parse(text); err != nil {
		return "", err
	}
	out, err := include("main", values)
	return strings.ReplaceAll(out, noValue, ""), err
}

type generator struct{ *rand.Rand }

func (g generator) pick(choices ...string) string { return choices[g.IntN(len(choices))] }

func (g generator) template() string {
	a, b := g.call(2), g.operand(1)
	return fmt.Sprintf(g.pick(
		`{{ %[1]s }}`, `{{ %[1]s }}`, `{{ %[1]s }} {{ $.map }} {{ $.other }}`, `{{ %[2]s | %[1]s }}`, `{{ (%[1]s).a }}`, `{{ $v := %[2]s }}{{ $v.a.b }}`,
		`{{ if %[1]s }}a{{ else }}{{ %[2]s }}{{ end }}`, `{{ with %[2]s }}{{ .a }}{{ end }}`, `{{ range %[2]s }}{{ .c }}{{ end }}`,
		`{{ range $k, $v := %[2]s }}{{ $k }}={{ $v }}{{ else }}none{{ end }}`, `{{ range $v := %[2]s }}{{ $v | %[1]s }}{{ end }}`,
		`{{ define "a" }}{{ .a }}{{ end }}{{ include "a" %[2]s }}`, `{{ define "a" }}{{ .a }}{{ end }}{{ template "a" %[2]s }}`,
	), a, b)
}

// call prefers the functions that we carry out ourselves.
func (g generator) call(depth int) string {
	name := g.pick(append(slices.Sorted(maps.Keys(traced())), "and", "or")...)
	if g.IntN(3) == 0 {
		name = g.pick(FunctionNames()...)
	}
	count := g.IntN(4)
	if own, found := traced()[name]; found && own.least == own.most && g.IntN(8) > 0 {
		count = own.least
	}
	call := name
	for range count {
		call += " " + g.operand(depth-1)
	}
	if strings.Contains(strings.ToLower(name), "merge") {
		// Of nothing but nils sprig makes a nil mapping, which we do not tell from an empty one.
		call += " (dict)"
	}
	return call
}

func (g generator) operand(depth int) string {
	if depth > 0 && g.IntN(3) == 0 {
		return "(" + g.call(depth) + ")"
	}
	return g.pick(strings.Fields(`$.text $.blank $.whole $.part $.yes $.no $.none $.absent $.list $.bare $.map $.other $.hollow $.map.b
		$.map $.other ($.none) "a" "b" "" "%v" 0 1 2 -1 2.0 1.5 true false nil (list) (dict)`)...)
}
