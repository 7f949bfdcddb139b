package script_test

import (
	"fmt"
	"strings"
	"testing"

	"pulumi-k8s-lsp/internal/syntax"
	"pulumi-k8s-lsp/internal/syntax/python"
	"pulumi-k8s-lsp/internal/syntax/script"
	"pulumi-k8s-lsp/internal/syntax/typescript"
)

// recorder is a host with one library function, use.
type recorder struct{ calls []*script.Call }

func (*recorder) Import(*script.File, string) (*script.Package, []string) { return nil, nil }
func (*recorder) Reexports(*script.File) *script.Reexports                { return &script.Reexports{} }
func (*recorder) Shape([]string) script.Shape                             { return "" }
func (*recorder) Exports([]string, string) bool                           { return false }

func (r *recorder) Call(call *script.Call) *script.Value {
	if strings.Join(call.Callee.Path, "") != "use" {
		return nil
	}
	r.calls = append(r.calls, call)
	return &script.Value{}
}

// used returns what a program passes to use. "?" is unknown, "…" more entries, and <a|b> a choice.
func used(parse func(*syntax.Source) *script.File, text string) string {
	host := &recorder{}
	file := parse(&syntax.Source{Path: "/a", Text: text})
	machine := script.NewMachine(host, script.NewPackage("/a", file), file)
	machine.RunAlone(0)
	var shown []string
	for _, call := range host.calls {
		if !call.Dead {
			shown = append(shown, show(machine.Tree(call.Arg(0, ""), call)))
		}
	}
	return strings.Join(shown, "; ")
}

func show(n *syntax.Node) string {
	if n == nil {
		return "undefined"
	}
	var items []string
	for _, item := range n.Items {
		items = append(items, strings.TrimPrefix(item.Key+":"+show(item), ":"))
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
		return "<" + strings.Join(items, "|") + ">"
	case syntax.String:
		return fmt.Sprintf("%q", n.Text)
	case syntax.Unknown:
		return "?"
	case syntax.Null:
		return "null"
	}
	return n.Text
}

func TestTypeScript(t *testing.T) {
	for text, want := range map[string]string{
		`use([0x1f, 1_000, 1e3, -0.5, .5, 2 * 3 + 1, true, 10n])`:                                         "[31 1000 1000 -0.5 0.5 7 true ?]",
		`use(['a\'\n', "\u00e9\u{1F600}\x41", "a" + 1])`:                                                  `["a'\n" "é😀A" "a1"]`,
		"const a = 1; use(`x${a}${`y${{ b: 'z' }.b}`}\\${`)":                                              `"x1yz${"`,
		"const r = a / b / c, s = /\\/[/]'/g; use(1) // /* '":                                             "1",
		"if (a) /'/.test(b); const c = d! / 2; use(/* ) */ 1) / 3":                                        "1",
		`const f = <T extends A<B<C>>>(a: T, b?: () => void): T[] => [a]; use(f<Map<string, number>>(1))`: "[1]",
		`use(a < b, c > d); use(2 >= 1); use(a >> 1)`:                                                     "?; true; ?",
		"type A = { a: 1 }\n  | B\ninterface C<T> extends D { e: 1 }\nuse(1 as unknown as A[\"a\"])":      "1",
		"enum E { A = 'a', B }\nuse([E.A, E.B])":                                                          `["a" ?]`,
		`use(c ? (1) : d => 2)`:                                                                           "<1|?>",
		`const { a, b: [c, d = 2], ...e } = { a: 0, b: [1, undefined], f: 3 }; use([a, c, d, e])`:         "[0 1 2 {f:3}]",
		`use({ a: 1, ...x, b: 2 })`:                                                                       "{a:<1|?> b:2 …}",
		`use({ a: 1, ...(c ? { a: 2, b: 3 } : {}) })`:                                                     "{a:<2|1> b:<3>}",
		`const a = [1]; use([...a, ...a.map(x => x + 1)]); a.push(3)`:                                     "[1 2]",
		`const a = { b: { c: 1 } }; use(a); f(a.b)`:                                                       "{b:?}",
		`let a = 1; a = 2; use(a); while (c) a++; use(a)`:                                                 "2; <?|?>",
		`let a = 1; function later() { use(a) } a = 2`:                                                    "?",
		`const a = 1; { const a = 2; use(a) } use(a)`:                                                     "2; 1",
		`use(f()); function f(a = 1, ...b) { return [a, b] }`:                                             "[1 []]",
		`class A extends TypedDict {} use(dict()); use(new A())`:                                          "?; ?",
		`use({ ..., a: 1 })`:                                            "{a:1 …}",
		`function* f() { yield 1; return 2 } use(f())`:                  "?",
		`function f(a) { if (a) return 1; return 2 } use([f(1), f(x)])`: "[1 <1|2>]",
		`const a = x(); const b = a ? 1 : 2; if (!a) use(b)`:            "2",
		`class A { a = 1; m() { return this.a } } class B extends A { m() { return [super.m()] } } use(new B().m())`: "[1]",
	} {
		if got := used(typescript.Parse, text); got != want {
			t.Errorf("%s\ngives %s, want %s", text, got, want)
		}
	}
}

func TestPython(t *testing.T) {
	for text, want := range map[string]string{
		`use([0o17, 1_000, -1.5, True, (1), (1,), ()])`:                                    "[15 1000 -1.5 true 1 [1] []]",
		`use(["a" 'b', r"\n", "\d\n", b"a", """c"'d"""])`:                                  `["ab" "\\n" "\\d\n" ? "c\"'d"]`,
		"a = 1\nuse([f'{a}{{b}}{ {'c': 'd'}['c'] }', f'{a:02}', f'{x}'])":                  `["1{b}d" ? ?]`,
		"a = \\\n  1  # (\nuse(a); use({1, 2}); use({'a': None})":                          "1; ?; {}",
		"a, (b, *c) = 1, (2, 3)\nd = e = 4\nuse([a, b, d, e])":                             "[1 2 4 4]",
		"use(dict({'a': 1}, b=2, **{'c': 3}))":                                             "{a:1 b:2 c:3}",
		"use([a for a in [1, 2, 3] if a != 2]); use({a: 1 for a in x})":                    "[1 3]; {…}",
		"def f(a, /, b=2, *c, d, **e): return [a, b, c, d, e]\nuse(f(1, d=3, g=4))":        "[1 2 [] 3 {g:4}]",
		"a = 1\ndef f():\n    global a\n    a = 2\nf()\nuse(a)":                            "2",
		"a = 1\ndef f():\n    a = 2\nf()\nuse(a)":                                          "1",
		"if 1: # (\r  a = \\\r'''b\rc''' r'''\r'''\ruse(a)":                                `"b\nc\n"`,
		"@cache\ndef f(): return 1\nuse(f())":                                              "?",
		"try:\n    a = 1\nexcept E as e:\n    a = 2\nuse(a)":                               "<1|2>",
		"match x:\n    case 1:\n        use(1)\nmatch = 2\nuse(match)":                     "1; 2",
		"use([] or 1); use({'a': 1}.get('b', 2)); use(1 if None is not None else 2)":       "1; 2; 2",
		"class A:\n    b = 1\n    @property\n    def c(self): return [self.b]\nuse(A().c)": "[1]",
	} {
		if got := used(python.Parse, text); got != want {
			t.Errorf("%s\ngives %s, want %s", text, got, want)
		}
	}
}
