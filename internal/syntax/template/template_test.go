package template

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"pulumi-k8s-lsp/internal/syntax"
	"pulumi-k8s-lsp/internal/syntax/yaml"
)

// sketch writes a tree on one line: "?" is unknown, "…" open, and "(a|b)" a choice.
func sketch(n *syntax.Node) string {
	var items []string
	for _, item := range n.Items {
		if n.Kind == syntax.Mapping {
			items = append(items, item.Key+":"+sketch(item))
		} else {
			items = append(items, sketch(item))
		}
	}
	if n.Is(syntax.Open) {
		items = append(items, "…")
	}
	switch n.Kind {
	case syntax.Mapping:
		return "{" + strings.Join(items, " ") + "}"
	case syntax.List:
		return "[" + strings.Join(items, " ") + "]"
	case syntax.Choice:
		return "(" + strings.Join(items, "|") + ")"
	case syntax.Unknown:
		return "?"
	case syntax.Null:
		return "null"
	}
	return n.Text
}

var trees = []struct {
	language   Language
	text, want string
}{
	{Go, "a: {{ .x }}\nb: x-{{ .y }}\nc: 1\n", "{a:? b:? c:1}"},
	{Go, "a: 1\n{{ .key }}: 2\n", "{a:1 …}"},
	{Go, "a: 1\n{{- if .x }}\nb: 1\n{{- else if .y }}\nb: 2\n{{- else }}\nc: 3\n{{- end }}\n", "{a:1 b:(1|2) c:(3)}"},
	{Go, "{{ if .x }}\na: 1\nb: 2\n{{ else }}\nc: 3\n{{ end }}", "{a:1 b:2} {c:3}"},
	{Go, "a:\n{{- range .x }}\n- b: 1\n{{- else }}\n  []\n{{- end }}\n", "{a:([({b:1})]|[])}"},
	{Go, "a: {{ if .x -}}\n  b\n{{- else -}}\n  c\n{{- end }}\n", "{a:(b|c)}"},
	{Go, "a: b{{ if .x }}c{{ end }}\nd: {{ range .x }}e{{ end }}\n", "{a:? d:(?)}"},
	{Go, "a:\n  b: 1\n  {{- toYaml .x | nindent 2 }}\nc:\n  {{- toYaml .x | nindent 2 }}\nd:\n", "{a:{b:1 …} c:? d:null}"},
	{Go, "a:\n  b:\n    c: 1\n{{ include \"x\" . | indent 2 }}\n    d: 2\ne: 3\n", "{a:{b:{c:1 …} …} e:3}"},
	{Go, "a: |\n{{ .x | indent 2 }}\nb: |\n  text\n", "{a:? b:text\n}"},
	{Go, "a: 1\n{{- $x := 1 }}\n{{/* b: 2 */}}\n{{ define \"x\" }}\nc: 3\n{{ end }}\n", "{a:1}"},
	{Go, "---\n{{- if .x -}}\na: 1\n{{- end }}\n", "{a:1}"},
	{Go, "a: &x {b: 1}\nc: *x\nd: {<<: *x}\n", "{a:{b:1} c:? d:{…}}"},
	{Go, "a:\r\n  {{- if .x }}\r\n  b: 1\r\n  {{- end }}\r\n  {{- toYaml .y | nindent 2 }}\r\n", "{a:{b:(1) …}}"},
	{Mixed, "a: 1\n{% if x %}\nb: {{ y }}\n{% elif z %}\nb: 2\n{% endif %}\n", "{a:1 b:(?|2)}"},
	{Mixed, "a: <%= x %>\n<% if y %>\nb: 1\n<% end %>\n{{#z}}\nc: 2\n{{/z}}\n", "{a:? b:(1) c:(2)}"},
	{Ytt, "a: #@ x\n#@ for y in z:\nb: 1\n#@ end\n", "{a:? b:(1)}"},
}

func TestTrees(t *testing.T) {
	for _, test := range trees {
		read := Parse(&syntax.Source{Path: "/a", Text: test.text}, test.language, yaml.Options{})
		var got []string
		for _, root := range read.Roots {
			got = append(got, sketch(root))
		}
		if strings.Join(got, " ") != test.want || len(read.Problems) > 0 {
			t.Errorf("%q gave %q and %v, want %q", test.text, got, read.Problems, test.want)
		}
	}
}

func TestConditions(t *testing.T) {
	text := "{{ $v := version }}{{ if .a }}{{ if $v }}{{ else }}x: 1{{ end }}{{ end }}"
	got := Parse(&syntax.Source{Text: text}, Go, yaml.Options{}).Conditions(strings.Index(text, "x:"))
	if want := []string{"$v", "$v := version", ".a"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestLimits(t *testing.T) {
	for _, text := range []string{strings.Repeat("{{ if .x }}", 100_000), "a: {{ .x }}\nb: " + strings.Repeat("[", 100_000)} {
		read := Parse(&syntax.Source{Text: text}, Go, yaml.Options{})
		if len(read.Problems) != 1 || read.Problems[0].Fault != syntax.LimitExceeded {
			t.Errorf("%.20q… gave %d problems, want one limit", text, len(read.Problems))
		}
	}
}

func TestTooManyBranchesLeaveTheTreeOpen(t *testing.T) {
	text := "a: 1\n{{ if .x }}"
	for i := range maxRenderings {
		text += fmt.Sprintf("{{ else if .x%d }}\nb%d: 1\n", i, i)
	}
	if root := Parse(&syntax.Source{Text: text + "{{ end }}"}, Go, yaml.Options{}).Roots[0]; !root.Is(syntax.Open) {
		t.Errorf("%s is closed, though a branch was not read", sketch(root))
	}
}

func TestEditsKeepClearOfActions(t *testing.T) {
	for text, allowed := range map[string]bool{
		"a:\n  b: {{ .x }}\n  c: 1\n":                                    true,
		"{{ if .x }}\na:\n  b: 1\n  c: 1\n{{ end }}\n":                   true,
		"a:\n  b: {{ $x }}\n  c: 1\n":                                    false,
		"a:\n  b: {{ toYaml .x | nindent 4 }}\n  c: 1\n":                 false,
		"a:\n  b: 1\n  c: 1\n  {{ toYaml .x | nindent 2 }}\n":            false,
		"a:\n  b: 1\n  {{ if .x }}\n  c: 1\n  {{ end }}\n":               false,
		"a:\n  b:\n    d: 1\n    {{ toYaml .x | nindent 4 }}\n  c: 1\n":  false,
		"a:\n  {{ with .x }}\n  b: {{ . }}\n  {{ end }}\n  c: 1\nd: 1\n": false,
	} {
		root := Parse(&syntax.Source{Path: "/a", Text: text}, Go, yaml.Options{}).Roots[0]
		if edits := root.Dialect().Move([]*syntax.Node{root.At("a", "b")}, root, nil); (edits != nil) != allowed {
			t.Errorf("moving b in %q gave %v", text, edits)
		}
	}
}

func FuzzParse(f *testing.F) {
	for _, test := range trees {
		f.Add(test.text, uint8(test.language))
	}
	f.Fuzz(func(t *testing.T, text string, language uint8) {
		source := &syntax.Source{Path: "/a", Text: text}
		inSource := func(span syntax.Span) {
			if span.Source != nil && (span.Source != source || span.Start < 0 || span.Start > span.End || span.End > len(text)) {
				t.Fatalf("%d to %d is not in the template", span.Start, span.End)
			}
		}
		read := Parse(source, Language(language%3), yaml.Options{Kubectl: true, RootKeys: []string{"a"}})
		for _, problem := range read.Problems {
			inSource(problem.Span)
		}
		for _, root := range read.Roots {
			root.Visit(func(n *syntax.Node) {
				inSource(n.Span)
				inSource(n.KeySpan)
				if n != root && !slices.Contains(n.Parent.Items, n) {
					t.Fatal("a node is not among its parent's items")
				}
				if n.Scalar() && strings.Contains(n.Text, placeholder) && !strings.Contains(text, placeholder) && !strings.ContainsAny(text, `\!`) {
					t.Fatalf("the placeholder is in the known value %q", n.Text)
				}
				edits := slices.Concat(n.Dialect().Remove(n), n.Dialect().Wrap(n), n.Dialect().Append(n, "x"))
				if n.Kind == syntax.Mapping {
					edits = append(edits, n.Dialect().Insert(n, syntax.Pairs{{Key: "x", Value: 1}})...)
				}
				if n != root && n.Parent != root && n.Parent.Kind == syntax.Mapping {
					edits = append(edits, n.Dialect().Move([]*syntax.Node{n}, root, nil)...)
				}
				for _, edit := range edits {
					inSource(source.Span(edit.Start, edit.End))
				}
			})
		}
	})
}

// BenchmarkParse shows that the time per byte does not grow with the size.
func BenchmarkParse(b *testing.B) {
	shapes := map[string]string{
		"branches":  "{{- if .a%[1]d }}\na%[1]d: {{ .x }}\n{{- else }}\na%[1]d:\n  {{- toYaml .x | nindent 2 }}\n{{- end }}\n",
		"documents": "---\na: {{ .x%d }}\n",
		"repeats":   "{{ if .a%d }}\na: 1\n{{ end }}\n",
		"holes":     "a%d:\n{{ include \"x\" . }}\n",
		"comments":  "{{/* %d",
		"one line":  "{{ .a%d }} ",
	}
	for name, shape := range shapes {
		for _, count := range []int{1_000, 30_000} {
			var text strings.Builder
			for i := range count {
				fmt.Fprintf(&text, shape, i)
			}
			b.Run(fmt.Sprintf("%s/%d", name, count), func(b *testing.B) {
				b.SetBytes(int64(text.Len()))
				for b.Loop() {
					Parse(&syntax.Source{Text: text.String()}, Go, yaml.Options{})
				}
			})
		}
	}
}
