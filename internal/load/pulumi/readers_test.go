package pulumi_test

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
	"testing/fstest"
	"unicode/utf8"

	"github.com/rogpeppe/go-internal/txtar"

	"pulumi-k8s-lsp/internal/engine"
	"pulumi-k8s-lsp/internal/files"
	"pulumi-k8s-lsp/internal/load/pulumi"
	"pulumi-k8s-lsp/internal/rules"
	"pulumi-k8s-lsp/internal/schema"
	"pulumi-k8s-lsp/internal/testenv"
	"pulumi-k8s-lsp/internal/workspace"
)

const (
	typeScriptHead = "import * as k8s from \"@pulumi/kubernetes\";\n"
	pythonHead     = "import pulumi_kubernetes as k8s\n"
	goHead         = "package main\nimport corev1 \"github.com/pulumi/pulumi-kubernetes/sdk/v4/go/kubernetes/core/v1\"\n"
	yamlHead       = "name: shop\nruntime: yaml\n"
)

var checker = &engine.Engine{Catalog: schema.Bundled(34)}

func check(t testing.TB, name, text string) *engine.Report {
	known := emptyWorkspace()
	result := checker.Read(t.Context(), known, engine.File{Path: "/" + name, Text: text}, nil)
	known.Learn(result)
	return result.Link(t.Context(), known)
}

// fixtureFiles returns the texts, without their markers, of the fixtures' files whose names end in suffix.
func fixtureFiles(t testing.TB, pattern, suffix string) (texts []string) {
	archives, _ := filepath.Glob(filepath.Join("testdata", pattern+".txtar"))
	marker := regexp.MustCompile(`(?m) *(#|//)@ .*$`)
	for _, path := range archives {
		archive, err := txtar.ParseFile(path)
		if err != nil {
			t.Fatal(err)
		}
		for _, file := range archive.Files {
			if strings.HasSuffix(file.Name, suffix) && !strings.HasPrefix(file.Name, "@") {
				texts = append(texts, marker.ReplaceAllString(string(file.Data), ""))
			}
		}
	}
	if len(texts) == 0 {
		t.Fatalf("no %s file in %s", suffix, pattern)
	}
	return texts
}

func TestEachConstructorCountsOnce(t *testing.T) {
	for name, test := range map[string]struct {
		text string
		want int
	}{
		"loop.ts":     {typeScriptHead + `for (const name of ["a", "b"]) new k8s.core.v1.Namespace(name);`, 1},
		"unread.ts":   {`import * as kx from "@pulumi/kubernetesx"; new kx.Deployment("a", { spec: new kx.PodBuilder({}) });`, 1},
		"helpers.py":  {pythonHead + "k8s.Provider('a')\nk8s.helm.v3.Release('b', chart='b')\nk8s.core.v1.Namespace.get('c', 'c')\n", 2},
		"group.ts":    {typeScriptHead + `const o = { apiVersion: "v1", kind: "Namespace" }; new k8s.yaml.v2.ConfigGroup("a", { objs: [o, o] });`, 2},
		"other.ts":    {`import * as k8s from "@acme/kubernetes"; new k8s.core.v1.Namespace("a");`, 0},
		"Pulumi.yaml": {yamlHead + "resources:\n  a: {type: 'kubernetes:core/v1:Namespace'}\n  b: {type: 'aws:s3:Bucket'}\n", 1},
	} {
		if got := check(t, name, test.text).Objects; got != test.want {
			t.Errorf("%s has %d objects, want %d", name, got, test.want)
		}
	}
}

func TestSeverities(t *testing.T) {
	pod := "  web:\n    type: kubernetes:core/v1:ConfigMap\n    properties:\n      metadata:\n        annotations:\n          pulumi.com/waitFor: ready\n"
	for text, want := range map[string]rules.Severity{
		pod: rules.Error,
		pod + "          pulumi.com/skipAwait: 'true'\n":                                                 rules.Warning,
		"  a:\n    type: pulumi:providers:kubernetes\n    properties: {kubeconfg: a}\n":                  rules.Warning,
		"  a:\n    type: kubernetes:core/v1:ConfigMap\n    properties:\n      data:\n        a: ${HOME}": rules.Warning,
	} {
		findings := check(t, "Pulumi.yaml", yamlHead+"resources:\n"+text).Findings
		if len(findings) != 1 || findings[0].Severity != want {
			t.Errorf("want one %s, got %v for\n%s", want, findings, text)
		}
	}
}

func TestNoFixBreaksOtherUses(t *testing.T) {
	const pod = `const pod = (c: any) => new k8s.core.v1.Pod("a", { spec: { containers: [{ name: "a", image: "a", ...c }] } });`
	for _, text := range []string{
		`for (const stringData of [{}, { a: "b" }]) new k8s.core.v1.Secret(unique(), { stringData });`,
		pod + `const c = { comand: ["a"] }; pod(c); console.log(c.comand);`,
		pod + `const c = { immutable: true }; pod(c); new k8s.core.v1.ConfigMap("a", c);`,
		pod + `const policy = "always"; pod({ imagePullPolicy: policy, args: [policy] });`,
		pod + `const probe = (n: number) => ({ port: 80, periodSeconds: n }); pod({ readinessProbe: { httpGet: probe(5) } });`,
	} {
		if findings := check(t, "a.ts", typeScriptHead+text).Findings; len(findings) != 1 || len(findings[0].Fixes) > 0 {
			t.Errorf("want one finding with no fix, got %v for\n%s", findings, text)
		}
	}
}

func TestDeclaredSecretsAreMasked(t *testing.T) {
	for name, text := range map[string]string{
		"a.ts":        typeScriptHead + `import { secret } from "@pulumi/pulumi"; new k8s.core.v1.ConfigMap("a", { immutable: secret("hunter2") });`,
		"Pulumi.yaml": yamlHead + "resources:\n  a:\n    type: kubernetes:core/v1:ConfigMap\n    properties:\n      immutable:\n        fn::secret: hunter2\n",
	} {
		report := check(t, name, text)
		if len(report.Findings) != 1 || strings.Contains(report.Findings[0].Message, "hunter2") {
			t.Errorf("%s: want one finding without the value, got %v", name, report.Findings)
		}
		if len(report.Masked) != 1 || !strings.Contains(text[report.Masked[0].Start:report.Masked[0].End], "hunter2") {
			t.Errorf("%s: masks %v", name, report.Masked)
		}
	}
}

func TestOnChange(t *testing.T) {
	_, unit := checker.Claim(emptyWorkspace(), engine.File{Path: "/a.ts", Text: typeScriptHead + `
		new k8s.apps.v1.Deployment("a");
		new k8s.apps.v1.DeploymentPatch("b");
		new k8s.core.v1.ConfigMap("c");
		new k8s.core.v1.ConfigMap("d", {}, { provider: new k8s.Provider("p", { enableConfigMapMutable: true }) });
		new k8s.scheduling.v1.PriorityClass("e");`})
	for _, test := range []struct {
		object     int
		path, want string
	}{
		{0, "spec.selector.matchLabels", "replaces"}, {0, "spec.replicas", "updates"}, {0, "spec", "updates"},
		{1, "spec.selector", "updates"}, {1, "metadata.name", "replaces"},
		{2, "data.a", "replaces"}, {3, "data.a", "updates"}, {4, "value", "fails"},
	} {
		resource, got := unit.Objects[test.object].Deployer.(*pulumi.Resource), "updates"
		if change, special := resource.OnChange(strings.Split(test.path, ".")...); special && change.Replaces {
			got = "replaces"
		} else if special {
			got = "fails"
		}
		if got != test.want {
			t.Errorf("a change to %s of %s %s, want: %s", test.path, resource.Token, got, test.want)
		}
	}
}

// lines returns the format for each number from 1 to count, given that number and the one before.
func lines(count int, format string) string {
	var text strings.Builder
	for i := 1; i <= count; i++ {
		fmt.Fprintf(&text, format+"\n", i, i-1)
	}
	return text.String()
}

func nestedBlocks(depth int) string {
	var text strings.Builder
	for i := range depth {
		text.WriteString(strings.Repeat(" ", i) + "if a:\n")
	}
	return text.String()
}

func TestLimits(t *testing.T) {
	const use = "new k8s.core.v1.ConfigMap('a', { data: v40 });"
	for name, text := range map[string]string{
		"brackets.ts":   typeScriptHead + "const a = " + strings.Repeat("[", 501),
		"templates.ts":  typeScriptHead + strings.Repeat("`${", 1000),
		"unary.ts":      typeScriptHead + strings.Repeat("!", 100_000),
		"doubling.ts":   typeScriptHead + "const v0 = {};\n" + lines(40, "const v%d = { a: v%[2]d, b: v%[2]d };") + use,
		"chain.ts":      typeScriptHead + "const v0 = {};\n" + lines(600, "const v%d = { a: v%d };") + strings.Replace(use, "v40", "v600", 1),
		"long.py":       pythonHead + strings.Repeat("1,", 1_000_001),
		"brackets.py":   pythonHead + "a = " + strings.Repeat("(", 501),
		"strings.py":    pythonHead + strings.Repeat("f'{", 1000),
		"blocks.ts":     typeScriptHead + strings.Repeat("if (a) ", 100_000),
		"blocks.py":     pythonHead + nestedBlocks(2100),
		"brackets.go":   goHead + "var a = " + strings.Repeat("(", 2000) + "1" + strings.Repeat(")", 2000),
		"parser.go":     goHead + "var a = " + strings.Repeat("(", 200_000),
		"lambdas.py":    pythonHead + strings.Repeat("lambda: ", 100_000),
		"a/Pulumi.yaml": yamlHead + "variables:\n  v0: [a]\n" + lines(40, `  v%d: ["${v%[2]d}", "${v%[2]d}"]`),
		"b/Pulumi.yaml": yamlHead + "variables:\n  v0: [a]\n" + lines(600, `  v%d: ["${v%d}"]`),
		"c/Pulumi.yaml": yamlHead + "variables:\n  a: " + strings.Repeat("[", 600),
	} {
		if !slices.ContainsFunc(check(t, name, text).Findings, func(f *rules.Finding) bool { return f.Rule == rules.LimitExceeded }) {
			t.Errorf("%s is within the limits", name)
		}
	}
}

// TestRunawayPrograms has programs that would take for ever to run. What follows them is still checked.
func TestRunawayPrograms(t *testing.T) {
	const mistake = "k8s.core.v1.ConfigMap('a', "
	for name, text := range map[string]string{
		"calls.ts":     "const f0 = () => 1;\n" + lines(20, "const f%d = () => [f%[2]d(), f%[2]d(), f%[2]d(), f%[2]d()];") + "f20();",
		"recursion.ts": "const make = () => () => make()(); make()(); class A { a = new A(); b = new A(); constructor() { new A(); } } new A();",
		"spreads.ts":   "const v0 = [1], s0 = 'a';\n" + lines(80, "const v%d = [...v%[2]d, ...v%[2]d], s%[1]d = s%[2]d + `${s%[2]d}`;"),
		"loops.ts":     "const l = [1, 2, 3, 4, 5, 6, 7, 8];\n" + strings.Repeat("for (const x of l) ", 30) + "x;",
		"choices.ts":   "const v0 = {};\n" + lines(200, "const v%d = c%[1]d ? { ...v%[2]d, k%[1]d: 1 } : v%[2]d;"),
		"sums.ts":      "const a = 1" + strings.Repeat(" + b.c", 50_000) + ";",
		"loops.go":     "func f() {" + strings.Repeat("for range 60 {", 30) + "x = append(x, x...)" + strings.Repeat("}", 31),
		"types.go":     "type A struct{ A; a, b, c, d, e, f A }; type B C; type C B; var a, b = b, a; func g(a A) A { var b B; return g(A{}.h(b)) }",
		"loops.py":     "l = [1, 2, 3, 4, 5, 6, 7, 8]\na = [x " + strings.Repeat("for x in l ", 30) + "]",
		"branches.py":  "if a: pass\n" + strings.Repeat("elif a: b = 1\n", 20_000),
	} {
		if strings.HasSuffix(name, ".py") {
			text = pythonHead + text + "\n" + mistake + "dta={})\n"
		} else if strings.HasSuffix(name, ".go") {
			text = goHead + text + "\nfunc z() { corev1.NewConfigMap(ctx, \"a\", &corev1.ConfigMapArgs{Dta: nil}) }\n"
		} else {
			text = typeScriptHead + text + "\nnew " + mistake + "{ dta: {} });\n"
		}
		if findings := check(t, name, text).Findings; len(findings) != 1 || findings[0].Rule.ID != "unknown-field" {
			t.Errorf("%s: want only the last line's finding, got %v", name, findings)
		}
	}
}

func TestImportsStayInTheWorkspace(t *testing.T) {
	top := t.TempDir()
	inside := filepath.Join(top, "inside")
	write := func(file, text string) {
		if err := errors.Join(os.MkdirAll(filepath.Dir(file), 0o755), os.WriteFile(file, []byte(text), 0o644)); err != nil {
			t.Fatal(err)
		}
	}
	write(filepath.Join(top, "outside", "wrong.ts"), "export const metadata = { lables: {} };")
	write(filepath.Join(top, "outside", "wrong.py"), "metadata = {'lables': {}}")
	write(filepath.Join(inside, "tsconfig.json"), `{"compilerOptions": {"baseUrl": "../outside", "paths": {"@/*": ["*"]}}}`)
	typeScript := func(module string) string {
		return typeScriptHead + `import { metadata } from "` + module + `"; new k8s.core.v1.ConfigMap("a", { metadata });`
	}
	python := func(module string) string {
		return pythonHead + "from " + module + " import metadata\nk8s.core.v1.ConfigMap('a', metadata=metadata)"
	}
	programs := map[string]string{
		"relative.ts": typeScript("../outside/wrong"), "based.ts": typeScript("wrong"), "aliased.ts": typeScript("@/wrong"),
		"relative.py": python("..outside.wrong"), "above.py": python("outside.wrong"),
	}
	// Not every system lets its users make links.
	if os.Symlink(filepath.Join(top, "outside"), filepath.Join(inside, "link")) == nil {
		programs["linked.ts"], programs["linked.py"] = typeScript("./link/wrong"), python("link.wrong")
	}
	folder, err := workspace.Resolve(inside)
	if err != nil {
		t.Fatal(err)
	}
	// The wider workspace shows that each import does lead to the mistake.
	for root, want := range map[string]int{inside: 0, top: 1} {
		confined := engine.NewKnowledge(workspace.NewDisk(root), nil)
		for name, text := range programs {
			result := checker.Read(t.Context(), confined, engine.File{Path: folder + "/" + name, Text: text}, nil)
			if findings := result.Link(t.Context(), confined).Findings; len(findings) != want {
				t.Errorf("%s in the workspace %s has the findings %v, want %d", name, root, findings, want)
			}
		}
	}
}

// TestLineEnds demands of each kind of line end the findings and fixes that "\n" gives.
func TestLineEnds(t *testing.T) {
	outcome := func(name, text, lineEnd string) (shown []string) {
		text = strings.ReplaceAll(text, "\n", lineEnd)
		for _, finding := range check(t, name, text).Findings {
			shown = append(shown, finding.Message, strings.ReplaceAll(text[:finding.Location.End], lineEnd, "\n"))
			for _, fix := range finding.Fixes {
				shown = append(shown, strings.ReplaceAll(engine.Apply(text, fix.Edits), lineEnd, "\n"))
			}
		}
		return shown
	}
	for _, name := range []string{"a.ts", "a.py"} {
		for _, text := range fixtureFiles(t, "*/*", filepath.Ext(name)) {
			want := outcome(name, text, "\n")
			for _, lineEnd := range []string{"\r\n", "\r"} {
				if got := outcome(name, text, lineEnd); !slices.Equal(got, want) {
					t.Errorf("%q changes the findings or fixes of\n%s", lineEnd, text)
				}
			}
		}
	}
}

// fixedVariants returns each text after each of its fixes, and after all together, with each kind of line end.
func fixedVariants(t *testing.T, name string, texts []string) (variants []string) {
	for _, text := range texts {
		for _, text := range []string{text, strings.ReplaceAll(text, "\n", "\r\n"), strings.ReplaceAll(text, "\n", "\r")} {
			findings := check(t, name, text).Findings
			for _, finding := range findings {
				for _, fix := range finding.Fixes {
					variants = append(variants, engine.Apply(text, fix.Edits))
				}
			}
			edits, _ := engine.ChooseEdits(findings, engine.AllFixes)
			variants = append(variants, engine.Apply(text, edits["/"+name]))
		}
	}
	if len(variants) < 10 {
		t.Fatalf("only %d fixes to compile", len(variants))
	}
	return variants
}

func compile(t *testing.T, command *exec.Cmd, extension string, texts []string) {
	command.Dir = t.TempDir()
	for i, text := range texts {
		name := fmt.Sprint("fixed", i, extension)
		if err := os.WriteFile(filepath.Join(command.Dir, name), []byte(text), 0o644); err != nil {
			t.Fatal(err)
		}
		command.Args = append(command.Args, name)
	}
	if output, err := command.CombinedOutput(); err != nil {
		t.Errorf("%v\n%s", err, output)
	}
}

func TestNoBreakSpacesSeparateWordsInTypeScript(t *testing.T) {
	text := `import * as k8s from "@pulumi/kubernetes"; new k8s.core.v1.ConfigMap("a", { replicas: 2 });`
	if findings := check(t, "a.ts", strings.ReplaceAll(text, " ", "\u00a0")).Findings; len(findings) != 1 || findings[0].Field != "replicas" {
		t.Errorf("got %v", findings)
	}
}

func TestFixedTypeScriptCompiles(t *testing.T) {
	tsc := exec.CommandContext(t.Context(), testenv.Program(t, "tsc"), "--noEmit", "--strict", "--target", "es2022", "--lib", "es2022")
	texts := fixedVariants(t, "a.ts", fixtureFiles(t, "typescript/fixes", ".ts"))
	compile(t, tsc, ".ts", append(texts, `declare module "@pulumi/*";`))
}

func TestFixedPythonCompiles(t *testing.T) {
	python := exec.CommandContext(t.Context(), testenv.Program(t, "python3"), "-m", "py_compile")
	texts := slices.Concat(fixtureFiles(t, "python/*", "__main__.py"), fixtureFiles(t, "rules/*", ".py"))
	compile(t, python, ".py", fixedVariants(t, "a.py", texts))
}

// fuzzReader checks that nothing crashes, and that findings and fixes lie in the text.
func fuzzReader(f *testing.F, name string) {
	for _, text := range fixtureFiles(f, "*/*", filepath.Ext(name)) {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		if !utf8.ValidString(text) {
			return
		}
		for _, finding := range check(t, name, text).Findings {
			if at := finding.Location; at.Start < 0 || at.End < at.Start || at.End > len(text) || at.Path == "" {
				t.Fatalf("%s lies outside the text", finding.Message)
			}
			for _, fix := range finding.Fixes {
				for _, edit := range fix.Edits {
					if edit.Start < 0 || edit.End < edit.Start || edit.End > len(text) {
						t.Fatalf("%s edits outside the text", fix.Title)
					}
				}
			}
		}
	})
}

func FuzzTypeScript(f *testing.F) { fuzzReader(f, "a.ts") }
func FuzzPython(f *testing.F)     { fuzzReader(f, "a.py") }
func FuzzGo(f *testing.F)         { fuzzReader(f, "a.go") }
func FuzzYAML(f *testing.F)       { fuzzReader(f, "Pulumi.yaml") }

// TestEveryPrefix types each fixture afresh: no moment of that may crash.
func TestEveryPrefix(t *testing.T) {
	for _, name := range []string{"a.ts", "a.py", "a.go", "Pulumi.yaml"} {
		for _, text := range fixtureFiles(t, "*/*", filepath.Ext(name)) {
			for end := 0; end < len(text); end += 13 {
				for _, finding := range check(t, name, text[:end]).Findings {
					if finding.Location.End > end {
						t.Fatalf("%s lies outside %q", finding.Message, text[:end])
					}
				}
			}
		}
	}
}

func emptyWorkspace() *engine.Knowledge {
	return engine.NewKnowledge(files.FromFS(fstest.MapFS{}), nil)
}
