package yaml_test

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"pulumi-k8s-lsp/internal/syntax"
	"pulumi-k8s-lsp/internal/syntax/yaml"
)

var manifest = yaml.Options{Kubectl: true, RootKeys: []string{"apiVersion", "kind"}}

func parse(text string) yaml.Result {
	return yaml.Parse(&syntax.Source{Path: "/a.yaml", Text: text, Dialect: yaml.DialectOf(text)}, manifest)
}

func values(result yaml.Result) string {
	var all []string
	for _, root := range result.Roots {
		text, _ := json.Marshal(root.Value())
		all = append(all, strings.ReplaceAll(string(text), `"`, ""))
	}
	return strings.Join(all, " ")
}

func TestOneProblemForEachMistake(t *testing.T) {
	for _, c := range []struct{ text, at, message, rest string }{
		{"a:\n\tb: 1\n\tc: 2\nd: 3", "\t", "tabs", "{a:null,d:3}"},
		{"a: 1\n\t\nd: 3", "\t", "tabs", "{a:1,d:3}"},
		{"a:\n    b: 1\n  c: 2\n  e: 2\nd: 3", "c", "bad indentation", "{a:{b:1},d:3}"},
		{"a: x\n  b: 1\nd: 3", "b", "bad indentation", "{a:x,d:3}"},
		{"a:\n  - b: 1\n   c: 2\n    e: 2\nd: 3", "c", "bad indentation", "{a:[{b:1}],d:3}"},
		{"a:\n  - b: 1\n  c: 2\n  e: 2\nd: 3", "c", "dashes of a list", "{a:[{b:1}],d:3}"},
		{"a: 1\n- b\n- c\nd: 3", "-", "among keys", "{a:1,d:3}"},
		{"a: \"open\nb: \"x\"\nd: 3", `"`, "never closed", "{a:null,b:x,d:3}"},
		{"a: 'open\nd: 3", "'", "never closed", "{a:null,d:3}"},
		{"a: [1, 2\nd: 3", "[", "never closed", "{a:null,d:3}"},
		{"a: [http://x?y]\nd: 3", "?", "unexpected", "{a:null,d:3}"},
		{"a: b: c\nd: 3", ":", "must be quoted", "{a:null,d:3}"},
		{"a: \"b\" c\nd: 3", "c", "after the value", "{a:b,d:3}"},
		{"a: *.example.com\nd: 3", "*", "put it in quotes", "{a:null,d:3}"},
		{"a: \"\\d\"\nd: 3", `\`, "unknown escape", "{a:null,d:3}"},
		{"a:\n  half\n  b: 1\nd: 3", "half", `no ":"`, "{a:{b:1},d:3}"},
		{"a: 1\nb:2\nd: 3", ":", "needs a space", "{a:1,d:3}"},
		{"a: 1\na: 2", "a", "twice", "{a:2}"},
		{"a:\n<<<<<<< HEAD\n  b: 1\n=======\n  b: 2\n>>>>>>> theirs\nd: 3", "<<<<<<<", "merge conflict", "{a:{b:1},d:3}"},
		{"apiVersion: a\nkind: b\napiVersion: c\nkind: d", "apiVersion", "is missing", "{apiVersion:a,kind:b} {apiVersion:c,kind:d}"},
		{"apiVersion: a\nkind: b\nx: y---\nkind: d\napiVersion: c", "---", "stuck", "{apiVersion:a,kind:b,x:null} {apiVersion:c,kind:d}"},
		{"a: 1\n...\nb: 2", "b: 2", "silently drops", "{a:1} {b:2}"},
		{"--- {a: 1}", "{a: 1}", "after \"---\"", "{a:1}"},
		{"%YAML 1.2\n---\na: 1", "%YAML 1.2", "directives", "{a:1}"},
		{"a: &x 1\n---\nb: *x", "*x", "no anchor", "{a:1} {b:null}"},
		{"a: &x {b: 1}\nc:\n  b: 2\n  <<: *x", "b", "override", "{a:{b:1},c:{b:1}}"},
		{"a: .inf", ".inf", "infinity", "{a:null}"},
		{"a: {{ x }}\nd: 3", "{{", "template", "{a:null,d:3}"},
		{"{\n\"a\": \"x\"\n\"d\": 3}", `"`, `"," is missing`, "{a:x,d:3}"},
		{"a: \x1b\nd: 3", "\x1b", "control character", `{a:\u001b,d:3}`},
		{strings.Repeat("[", 501) + "\n---\nd: 3", "[", "500 levels", "{d:3}"},
		{laughs() + "---\nd: 3", "*", "1000000 nodes", "{d:3}"},
	} {
		result := parse(c.text)
		if len(result.Problems) != 1 {
			t.Errorf("%q: %d problems: %+v", c.text, len(result.Problems), result.Problems)
		} else if problem := result.Problems[0]; problem.Span.Text() != c.at || !strings.Contains(problem.Message, c.message) || values(result) != c.rest {
			t.Errorf("%q: at %q, %s; left %s", c.text, problem.Span.Text(), problem.Message, values(result))
		}
	}
}

func laughs() string {
	text := "a0: &a0 [x]\n"
	for i := 1; i < 12; i++ {
		text += fmt.Sprintf("a%d: &a%[1]d [%s]\n", i, strings.Repeat(fmt.Sprintf("*a%d,", i-1), 9))
	}
	return text
}

func TestLopsidedAliasesStayUnknown(t *testing.T) {
	text, _, _ := strings.Cut(laughs(), "a6:")
	if result := parse(text); len(result.Problems) > 0 || result.Roots[0].Get("a5").Items[0].Known() {
		t.Errorf("expanded, or refused: %v", result.Problems)
	}
}

func TestWhatKubectlAlsoReads(t *testing.T) {
	for text, want := range map[string]string{
		"{\n\t\"a\": \"\\ud83d\\ude00\\/\"}\n{\"b\": 1}":         "{a:😀/} {b:1}",
		"\ufeff--- # note\n{a: \"x\", # why\n b: [1,],}":         "{a:x,b:[1]}",
		"a: [yes, 'yes', 0644, 0o17, 089, 1_000, 1e3, 12:30, =]": "{a:[true,yes,420,15,89,1000,1000,12:30,=]}",
		"on: 1\n010: 2\nb: !vault 3":                             "{8:2,b:3,true:1}",
		"a: &x {b: 1, c: 1}\nd:\n  <<: *x\n  <<: {e: 1}\n  b: 2": "{a:{b:1,c:1},d:{b:2,c:1,e:1}}",
		"a: |\n  ---\n  b\n---\n# empty\n---\nc: [${X}]":         `{a:---\nb\n} {c:[${X}]}`,
	} {
		if result := parse(text); len(result.Problems) > 0 || values(result) != want {
			t.Errorf("%q: got %s with %+v", text, values(result), result.Problems)
		}
	}
}

func TestSpans(t *testing.T) {
	root := parse("é: &x 'a' # c\r\nlist:\r\n- b\r\n  c\r\n- {d: 1}\r\ntext: |\r\n  e\r\n\r\n").Roots[0]
	for want, span := range map[string]syntax.Span{
		"é": root.Items[0].KeySpan, "'a'": root.Items[0].Span, "b\r\n  c": root.Get("list").Items[0].Span,
		"- b\r\n  c\r\n- {d: 1}": root.Get("list").Span, "|\r\n  e": root.Get("text").Span,
	} {
		if span.Text() != want {
			t.Errorf("got %q, want %q", span.Text(), want)
		}
	}
}

func FuzzParse(f *testing.F) {
	for _, seed := range []string{"a: &x [1, {b: \"c\"}]\nd:\n  - <<: *x\n    e: |+\n      f\n? g\n: >\n h\n---\n'i': !!str j\n  k", "{\"a\": [1,\n2]}", "a: \"x\n\tb: {{ c }}\n..."} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		inside := func(start, end int) {
			if start < 0 || end < start || end > len(text) {
				t.Fatalf("%d to %d is outside the text", start, end)
			}
		}
		result := parse(text)
		for _, problem := range result.Problems {
			inside(problem.Span.Start, problem.Span.End)
			for _, edit := range problem.Fix {
				inside(edit.Start, edit.End)
			}
		}
		for _, root := range result.Roots {
			root.Visit(func(n *syntax.Node) {
				inside(n.Span.Start, n.Span.End)
				inside(n.KeySpan.Start, n.KeySpan.End)
				if n.Kind > syntax.Choice {
					t.Fatalf("a node of kind %d escaped", n.Kind)
				}
				for _, item := range n.Items {
					if item.Parent != n {
						t.Fatal("an item has the wrong parent")
					}
				}
			})
		}
	})
}

func BenchmarkParse(b *testing.B) {
	text := strings.Repeat("---\napiVersion: v1\nkind: Pod\nmetadata:\n  name: web # a comment\n  labels: {app: web}\nspec:\n  containers:\n    - name: web\n      image: \"registry.example.com/web:1.4.2\"\n      args:\n        - |\n          echo hello\n      ports:\n        - containerPort: 8080\n", 200)
	b.SetBytes(int64(len(text)))
	b.ReportAllocs()
	for b.Loop() {
		parse(text)
	}
}

func TestEveryControlCharacterIsSeenAtEveryOffset(t *testing.T) {
	for c := range byte(128) {
		for offset := range 20 {
			problems := parse("#" + strings.Repeat("x", offset) + string(rune(c)) + "#" + strings.Repeat("x", 20)).Problems
			if forbidden := c < ' ' && !strings.ContainsRune("\t\r\n", rune(c)) || c == 0x7f; forbidden != (len(problems) > 0) {
				t.Fatalf("%#x at %d: %v", c, offset, problems)
			}
		}
	}
}
