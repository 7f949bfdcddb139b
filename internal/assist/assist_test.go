package assist_test

import (
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"pulumi-k8s-lsp/internal/assist"
	"pulumi-k8s-lsp/internal/engine"
	"pulumi-k8s-lsp/internal/rules"
	"pulumi-k8s-lsp/internal/schema"
	"pulumi-k8s-lsp/internal/syntax"
	"pulumi-k8s-lsp/internal/syntax/yaml"
	"pulumi-k8s-lsp/internal/workspace"
)

const deployment = `apiVersion: apps/v1
kind: Deployment
metadata:
  name: web
spec:
  selector:
    matchLabels: &labels
      app: web
  template:
    metadata:
      labels: *labels
    spec:
      volumes:
        - name: cache
          emptyDir: {}
      containers:
        - name: web
          image: web:1
          ports: [{name: http, containerPort: 8080}]
          readinessProbe:
            httpGet:
              port: http
          volumeMounts:
            - name: "cache"
              mountPath: /cache
          env:
            - name: MODE
              valueFrom:
                configMapKeyRef:
                  name: settings
                  key: mode
`

const neighbours = `apiVersion: v1
kind: ConfigMap
metadata:
  name: settings
data:
  mode: fast
  level: debug
---
apiVersion: v1
kind: Service
metadata:
  name: front
spec:
  selector:
    app: web
  ports:
    - name: public
      port: 80
      targetPort: http
---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: pools.example.com
spec:
  group: example.com
  scope: Namespaced
  names: {plural: pools, kind: Pool}
  versions:
    - name: v1
      served: true
      storage: true
      schema:
        openAPIV3Schema:
          type: object
          properties:
            spec:
              type: object
              required: [size, owner]
              properties:
                owner: {type: string}
                size:
                  type: integer
                  description: "Big ![x](http://example.com/x.png) <b>and</b> [run](command:quit)"
                  x-kubernetes-validations: [{rule: self < 10, message: too big}]
                tier: {type: string, enum: [gold, "yes"], default: gold}
`

// bench is a workspace in which one file is edited.
type bench struct {
	folder string
	engine *engine.Engine
	known  *engine.Knowledge
	texts  map[string]string
}

func newBench(t testing.TB, release schema.Release, others map[string]string) *bench {
	folder, err := workspace.Resolve(t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	b := &bench{folder, &engine.Engine{Catalog: schema.Bundled(release)}, engine.NewKnowledge(workspace.NewDisk(folder), nil), map[string]string{}}
	for name, text := range others {
		if os.MkdirAll(filepath.Dir(folder+"/"+name), 0o755) != nil || os.WriteFile(folder+"/"+name, []byte(text), 0o644) != nil {
			t.Fatal("cannot write " + name)
		}
	}
	for name, text := range others {
		b.open(t, name, text)
	}
	return b
}

// open puts a text in the workspace. A "¦" in it is the cursor.
func (b *bench) open(t testing.TB, name, marked string) (assist.Document, int, []*rules.Finding) {
	file := engine.File{Path: b.folder + "/" + name, Text: strings.Replace(marked, "¦", "", 1)}
	b.known.Declare(file.Path, b.engine.Discover(b.known, file))
	result := b.engine.Read(t.Context(), b.known, file, nil)
	b.known.Learn(result)
	b.texts[file.Path] = file.Text
	return assist.Document{File: file, Engine: b.engine, Known: b.known}, strings.Index(marked, "¦"), result.Link(t.Context(), b.known).Findings
}

func edited(old, replacement string) string { return strings.Replace(deployment, old, replacement, 1) }

func accept(text string, completion assist.Completion) string {
	return engine.Apply(text, append([]syntax.Edit{{Location: completion.Replace, Text: completion.Plain}}, completion.Also...))
}

func TestComplete(t *testing.T) {
	const pool = "apiVersion: example.com/v1\nkind: Pool\nspec:\n"
	const stack = "apiVersion: pulumi.com/v1\nkind: Stack\nspec:\n"
	for _, c := range []struct{ name, text, pick, gives, without string }{
		{"a key in a list item", edited("image: web:1\n", "image: web:1\n          res¦\n"), "resources", "          resources:\n            \n", "image"},
		{"the first key of an item", edited("- name: MODE", "- ¦\n            - name: MODE"), "valueFrom", "- valueFrom:\n                \n", ""},
		{"an item that has no dash yet", edited("image: web:1\n", "image: web:1\n          envFrom:\n            ¦\n"), "prefix", "\n            - prefix: \n", ""},
		{"a key that has its colon", edited("image:", "ima¦ge:"), "image", "image: web:1", "name"},
		{"a key in braces", edited("8080}", "8080, ¦}"), "protocol", "8080, protocol: }", "name"},
		{"a key in JSON", `{"apiVersion": "v1", "kind": "Pod", "spec": {"¦"}}`, "hostname", `{"hostname"}`, ""},
		{"an enum", edited("image: web:1", "imagePullPolicy: ¦"), "Never", "imagePullPolicy: Never\n", "true"},
		{"a boolean", edited("image: web:1", "tty: t¦ # why"), "true", "tty: true # why", ""},
		{"an enum item", "apiVersion: networking.k8s.io/v1\nkind: NetworkPolicy\nspec:\n  policyTypes:\n  - ¦\n", "Egress", "- Egress\n", ""},
		{"a custom enum that needs quotes", pool + "  tier: ¦\n", "yes", `tier: "yes"`, ""},
		{"a kind of the apiVersion", "apiVersion: apps/v1\nkind: ¦\n", "DaemonSet", "kind: DaemonSet", "Pod"},
		{"a kind that brings its apiVersion", "kind: Cro¦\napiVersion:\n", "CronJob", "kind: CronJob\napiVersion: batch/v1\n", ""},
		{"an apiVersion of the kind", "apiVersion: ¦\nkind: Pool\n", "example.com/v1", "apiVersion: example.com/v1", "v1"},
		{"a skeleton after another document", deployment + "---\nSer¦", "Service", "---\napiVersion: v1\nkind: Service\n", ""},
		{"a custom skeleton", "¦", "Pool", "spec:\n  owner: example\n  size: 1", ""},
		{"a volume", edited(`"cache"`, `"¦"`), "cache", `name: "cache"`, "web"},
		{"a probe's port", edited("port: http", "port: ¦"), "http", "port: http", ""},
		{"a ConfigMap", edited("name: settings", "name: ¦"), "settings", "name: settings", "front"},
		{"its key", edited("key: mode", "key: ¦"), "level", "key: level", ""},
		{"a selector", "apiVersion: v1\nkind: Service\nspec:\n  selector:\n    ¦\n", "app: web", "    app: web\n", ""},
		{"a target port", "apiVersion: v1\nkind: Service\nspec:\n  selector: {app: web}\n  ports:\n  - targetPort: ¦\n", "8080", "targetPort: 8080", ""},
		{"a Program", stack + "  programRef:\n    name: ¦\n", "site", "name: site", ""},
		{"a workspace container", stack + "  workspaceTemplate:\n    spec:\n      podTemplate:\n        spec:\n          initContainers:\n          - name: ¦\n", "fetch", "name: fetch", "pulumi"},
		{"below a broken line", edited("image: web:1\n", "image: \"web\n          ¦\n"), "args", "args:\n            - \n", ""},
	} {
		t.Run(c.name, func(t *testing.T) {
			b := newBench(t, 34, map[string]string{"others.yaml": neighbours, "web.yaml": deployment, "site.yaml": "apiVersion: pulumi.com/v1\nkind: Program\nmetadata: {name: site}\n"})
			d, offset, _ := b.open(t, "edited.yaml", c.text)
			found := d.Complete(offset)
			picked := slices.IndexFunc(found, func(completion assist.Completion) bool { return completion.Label == c.pick })
			if picked < 0 {
				t.Fatalf("%q is not among %d completions", c.pick, len(found))
			}
			if got := accept(d.Text, found[picked]); !strings.Contains(got, c.gives) {
				t.Errorf("want %q in:\n%s", c.gives, got)
			}
			if slices.ContainsFunc(found, func(completion assist.Completion) bool { return completion.Label == c.without }) {
				t.Errorf("%q is offered", c.without)
			}
		})
	}
}

func TestRequiredKeysComeFirst(t *testing.T) {
	d, offset, _ := newBench(t, 34, nil).open(t, "a.yaml", "apiVersion: v1\nkind: Pod\nspec:\n  ¦\n")
	found := d.Complete(offset)
	if found[0].Label != "containers" || !slices.ContainsFunc(found, func(c assist.Completion) bool { return c.Label == "serviceAccount" && c.Deprecated }) {
		t.Errorf("starts with %s, or serviceAccount is not deprecated", found[0].Label)
	}
}

func TestOtherYAMLGetsNothing(t *testing.T) {
	for _, text := range []string{"on: push\njobs:\n  ¦\n", "name: ci\n¦\n", deployment + "# ¦\n", "apiVersion: v1\nkind: ConfigMap\ndata:\n  a: |\n    ¦\n"} {
		d, offset, _ := newBench(t, 34, nil).open(t, "a.yaml", text)
		if found := d.Complete(offset); len(found) > 0 {
			t.Errorf("%q offers %s", text, found[0].Label)
		}
	}
}

func TestAnyKeyCompletionKeepsTheFileParseable(t *testing.T) {
	b, accepted := newBench(t, 34, nil), 0
	lines := strings.SplitAfter(deployment, "\n")
	for i, line := range lines {
		lead := line[:len(line)-len(strings.TrimLeft(line, " "))]
		if strings.HasPrefix(line[len(lead):], "- ") {
			lead += "- "
		}
		d, offset, _ := b.open(t, "a.yaml", strings.Join(lines[:i], "")+lead+"¦\n"+strings.Join(lines[i:], ""))
		for _, completion := range d.Complete(offset) {
			accepted++
			if read := yaml.Parse(&syntax.Source{Text: accept(d.Text, completion)}, yaml.Options{}); len(read.Problems) > 0 {
				t.Errorf("line %d, %s: %s", i+1, completion.Label, read.Problems[0].Message)
			}
		}
	}
	if accepted < 200 {
		t.Errorf("only %d completions", accepted)
	}
}

func TestSkeletonsLintClean(t *testing.T) {
	for _, release := range []schema.Release{schema.Oldest, 34, schema.Newest} {
		b := newBench(t, release, nil)
		empty, _, _ := b.open(t, "a.yaml", "")
		skeletons := slices.DeleteFunc(empty.Complete(0), func(c assist.Completion) bool { return c.Kind != assist.SkeletonCompletion })
		if len(skeletons) < 40 {
			t.Errorf("only %d skeletons", len(skeletons))
		}
		for _, skeleton := range skeletons {
			_, _, findings := b.open(t, "a.yaml", skeleton.Plain+"\n")
			for _, finding := range findings {
				t.Errorf("%s %s, %s: %s", release, skeleton.Label, skeleton.Detail, finding.Message)
			}
		}
	}
}

func TestHover(t *testing.T) {
	b := newBench(t, 34, map[string]string{"others.yaml": neighbours})
	for text, wanted := range map[string][]string{
		edited("image: web:1", "imagePull¦Policy: Never"):                {"`imagePullPolicy`: string", "Allowed: `Always`", "Kubernetes 1.29 to"},
		edited("containers:", "¦containers:"):                            {"list of Container, required"},
		edited("kind: Deployment", "kind: Dep¦loyment"):                  {"apps/v1, namespaced"},
		"apiVersion: example.com/v1\nkind: Pool\nspec: {ti¦er: gold}\n":  {"Default: `\"gold\"`", "others.yaml"},
		"apiVersion: example.com/v1\nkind: Pool\nspec:\n  size: ¦3\n  x": {`!\[x\](`, `\<b\>`, `\[run\](command`, "Rule: `self < 10`: too big"},
	} {
		d, offset, _ := b.open(t, "a.yaml", text)
		hover := d.HoverAt(offset)
		for _, want := range wanted {
			if hover == nil || !strings.Contains(hover.Markdown, want) {
				t.Errorf("want %q in %+v", want, hover)
			}
		}
	}
}

func (b *bench) show(places []syntax.Location) string {
	var shown []string
	for _, at := range places {
		text := b.texts[at.Path]
		shown = append(shown, fmt.Sprintf("%s:%d:%s", filepath.Base(at.Path), 1+strings.Count(text[:at.Start], "\n"), text[at.Start:at.End]))
	}
	return strings.Join(shown, " ")
}

func TestNavigateAndRename(t *testing.T) {
	inOthers := func(old, marked string) string { return strings.Replace(neighbours, old, marked, 1) }
	for _, c := range []struct{ file, text, definitions, references string }{
		{"a", edited("name: settings", "name: set¦tings"), "b:4:settings", "a:30:settings"},
		{"a", edited("key: mode", "key: ¦mode"), "b:6:mode", "a:31:mode"},
		{"b", inOthers("mode:", "mo¦de:"), "b:6:mode", "a:31:mode"},
		{"a", edited(`"cache"`, `"ca¦che"`), "a:14:cache", `a:24:"cache"`},
		{"a", edited("port: http", "port: http¦"), "a:19:http", "a:22:http b:19:http"},
		{"b", inOthers("targetPort: http", "targetPort: ¦http"), "a:19:http", "a:22:http b:19:http"},
		{"a", edited("*labels", "¦*labels"), "a:7:labels", "a:11:labels"},
	} {
		b := newBench(t, 34, map[string]string{"a": deployment, "b": neighbours})
		d, offset, _ := b.open(t, c.file, c.text)
		if definitions, references := b.show(d.Definitions(offset)), b.show(d.References(offset)); definitions != c.definitions || references != c.references {
			t.Errorf("got %q and %q, want %q and %q", definitions, references, c.definitions, c.references)
		}
		edits, err := d.Rename(offset, "other")
		if want := len(strings.Fields(c.references)) + 1; err != nil || len(edits) != want {
			t.Errorf("renaming %s: %d edits, %v", c.definitions, len(edits), err)
		}
		if _, err := d.Rename(offset, "not valid!"); err == nil {
			t.Errorf("%s takes a bad name", c.definitions)
		}
	}
}

func TestSelectorLeadsToPodsButCannotBeRenamed(t *testing.T) {
	b := newBench(t, 34, map[string]string{"a": deployment})
	d, offset, _ := b.open(t, "b", strings.Replace(neighbours, "app: web", "app: w¦eb", 1))
	if _, _, err := d.PrepareRename(offset); err == nil || b.show(d.Definitions(offset)) != "a:8:app" {
		t.Errorf("got %q, %v", b.show(d.Definitions(offset)), err)
	}
}

func TestOutlineAndSearch(t *testing.T) {
	b := newBench(t, 34, nil)
	d, _, _ := b.open(t, "b.yaml", neighbours)
	outline := d.Outline()
	if len(outline) != 3 || outline[1].Name != "Service front" || outline[1].Children[3].Children[1].Children[0].Name != "public" {
		t.Errorf("got %+v", outline)
	}
	if found := assist.Search(b.known, "svc fro"); len(found) != 1 || found[0].Name != "Service front" {
		t.Errorf("found %+v", found)
	}
	if folds := b.show(d.Folds()[1:2]); folds != "b.yaml:3:metadata:\n  name: settings" {
		t.Errorf("the second fold is %q", folds)
	}
	if ranges := b.show(d.Selections(strings.Index(neighbours, "fast"))[:2]); ranges != "b.yaml:6:fast b.yaml:6:mode: fast" {
		t.Errorf("selections are %q", ranges)
	}
}

func TestAddMissingFields(t *testing.T) {
	b := newBench(t, 34, map[string]string{"others.yaml": neighbours})
	d, _, findings := b.open(t, "a.yaml", "apiVersion: example.com/v1\nkind: Pool\nmetadata: {name: a}\nspec:\n  tier: gold\n")
	actions := d.Actions(findings)
	if len(actions) != 2 || actions[1].Title != "Ignore missing-field here" || !strings.HasSuffix(engine.Apply(d.Text, actions[0].Edits), "  tier: gold\n  owner: \"\"\n  size: 1\n") {
		t.Errorf("got %+v", actions)
	}
}

func TestEveryPositionOfDamagedText(t *testing.T) {
	random := rand.New(rand.NewPCG(5, 5))
	b := newBench(t, 34, map[string]string{"others.yaml": neighbours})
	junk := []string{"", "\n", " ", "\t", ":", "- ", "{", "[", `"`, "'", "*", "&a ", "|", "\r\n", "😀", "{{ x }}", "\n---\n", "#", "<<: "}
	for range 12 {
		text := deployment[:len(deployment)/2+random.IntN(len(deployment)/2)]
		for range random.IntN(5) {
			at := random.IntN(len(text) - 4)
			text = strings.ToValidUTF8(text[:at]+junk[random.IntN(len(junk))]+text[at+random.IntN(4):], "")
		}
		d, _, findings := b.open(t, "a.yaml", text)
		inside := func(at syntax.Location) {
			if at.Start < 0 || at.End < at.Start || at.End > len(b.texts[at.Path]) {
				t.Fatalf("%v is outside %q", at, text)
			}
		}
		edits := func(edits []syntax.Edit) {
			for _, edit := range edits {
				inside(edit.Location)
			}
		}
		for _, action := range d.Actions(findings) {
			edits(action.Edits)
		}
		for _, finding := range findings {
			for _, fix := range finding.Fixes {
				edits(fix.Edits)
			}
		}
		for _, symbol := range d.Outline() {
			inside(symbol.Whole)
		}
		for offset := range text + " " {
			for _, completion := range d.Complete(offset) {
				inside(completion.Replace)
				edits(completion.Also)
			}
			if hover := d.HoverAt(offset); hover != nil {
				inside(hover.Location)
			}
			for _, at := range slices.Concat(d.Definitions(offset), d.References(offset), d.Selections(offset)) {
				inside(at)
			}
			renamed, _ := d.Rename(offset, "other")
			edits(renamed)
		}
	}
}
