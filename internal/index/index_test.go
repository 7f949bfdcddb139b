package index

import (
	"encoding/base64"
	"fmt"
	"math/rand/v2"
	"reflect"
	"slices"
	"strings"
	"testing"
	"unsafe"

	"pulumi-k8s-lsp/internal/reads"
	"pulumi-k8s-lsp/internal/syntax"
	"pulumi-k8s-lsp/internal/syntax/yaml"
)

func parse(path, text string) []*syntax.Node {
	return yaml.Parse(&syntax.Source{Path: path, Text: text}, yaml.Options{}).Roots
}

func summarizeRoot(root *syntax.Node) *Object {
	group, _, hasGroup := strings.Cut(root.Get("apiVersion").Text, "/")
	if !hasGroup {
		group = ""
	}
	return Summarize(root, group, root.Get("kind").Text)
}

func summarize(path, text string) []*Object {
	var objects []*Object
	for _, root := range parse(path, text) {
		objects = append(objects, summarizeRoot(root))
	}
	return objects
}

func put(x *Index, path, text string) { x.Put(path, summarize(path, text)) }

func terms(x *Index) (count int) {
	x.lists.flush()
	for _, shard := range x.lists.shards {
		count += len(shard.byTerm)
	}
	return count
}

// app is a Deployment, its Service and its ConfigMap.
func app(name string) string {
	return strings.ReplaceAll(`---
apiVersion: apps/v1
kind: Deployment
metadata: {name: NAME, namespace: shop, labels: {team: a}}
spec:
  replicas: 1
  template:
    metadata: {labels: {app: NAME}}
    spec:
      containers:
        - name: app
          ports: [{name: http, containerPort: 8080}]
          env:
            - {name: A, valueFrom: {configMapKeyRef: {name: NAME, key: level, optional: false}}}
---
apiVersion: v1
kind: Service
metadata: {name: "NAME", namespace: shop}
spec: {selector: {app: NAME}, ports: [{port: 80, targetPort: http}]}
---
apiVersion: v1
kind: ConfigMap
metadata: {name: NAME, namespace: shop}
data: {level: debug}
`, "NAME", name)
}

func paths(objects []*Object) []string {
	var all []string
	for _, o := range objects {
		all = append(all, o.Path)
	}
	slices.Sort(all)
	return all
}

func TestPutReportsOnlyChangesOfMeaning(t *testing.T) {
	for _, test := range []struct {
		old, new string
		changed  bool
	}{
		{"replicas: 1", "replicas: 1000", false},
		{"---\n", "# a comment\n---\n", false},
		{"level: debug", "level: verbose", false},
		{"level: debug", `level: "[1]"`, true},
		{"{level:", "{levels:", true},
		{"team: a", "team: b", true},
		{"labels: {app: web}", "labels: {app: api}", true},
		{"containerPort: 8080", "containerPort: 8081", true},
		{"optional: false", "optional: true", true},
		{"key: level", "key: other", true},
		{"targetPort: http", "targetPort: 80", true},
		{"namespace: shop", "namespace: other", true},
	} {
		x, text := New(reads.NewGraph()), strings.Replace(app("web"), test.old, test.new, 1)
		put(x, "/a.yaml", app("web"))
		// One key is always that of the places.
		if changed := len(x.put("/a.yaml", summarize("/a.yaml", text))) > 1; changed != test.changed {
			t.Errorf("%q to %q: changed = %v", test.old, test.new, changed)
		}
		service := x.Find(Service, "", "web", "/a.yaml").Objects[0]
		if at := service.Locate(service.NameAt); text[at.Start:at.End] != `"web"` {
			t.Errorf("%q to %q: the name is at %q", test.old, test.new, text[at.Start:at.End])
		}
	}
}

func TestRemovingEveryFileEmptiesTheIndex(t *testing.T) {
	x := New(nil)
	for i := range 20 {
		put(x, fmt.Sprintf("/%d/a.yaml", i%7), app("storefront")+app(fmt.Sprint("worker", i))+app("storefront"))
	}
	for i := range 7 {
		x.Put(fmt.Sprintf("/%d/a.yaml", i), nil)
	}
	if terms(x)+len(x.byFile) != 0 {
		t.Errorf("%d lists and %d files are left", terms(x), len(x.byFile))
	}
}

func TestFindPrefersTheNearest(t *testing.T) {
	x := New(nil)
	for _, path := range []string{"/r/prod/b.yaml", "/r/dev/a.yaml", "/r/prod/old/a.yaml", "/r/prod/a.yaml", "/r/prod-eu/a.yaml"} {
		put(x, path, app("web"))
	}
	for from, want := range map[string][]string{
		"/r/prod/a.yaml":     {"/r/prod/a.yaml"},
		"/r/prod/c.yaml":     {"/r/prod/a.yaml", "/r/prod/b.yaml"},
		"/r/prod/new/c.yaml": {"/r/prod/a.yaml", "/r/prod/b.yaml", "/r/prod/old/a.yaml"},
		"/r/dev/x/y/c.yaml":  {"/r/dev/a.yaml"},
		"untitled:1":         {"/r/dev/a.yaml", "/r/prod-eu/a.yaml", "/r/prod/a.yaml", "/r/prod/b.yaml", "/r/prod/old/a.yaml"},
	} {
		if got := paths(x.Find(ConfigMap, "shop", "web", from).Objects); !slices.Equal(got, want) {
			t.Errorf("from %s: got %v, want %v", from, got, want)
		}
	}
	if !x.Find(ConfigMap, "other", "web", "/r/dev/a.yaml").None() {
		t.Error("found an object of another namespace")
	}
}

func TestACrowdDecidesNothing(t *testing.T) {
	x := New(nil)
	for i := range 2 * crowd {
		put(x, fmt.Sprintf("/r/%d/a.yaml", i), app("web"))
	}
	always := func(*Object) bool { return true }
	if far := x.Find(ConfigMap, "shop", "web", "/r/a.yaml"); far.None() || far.All(always) {
		t.Error("candidates that were not all seen are taken to be absent, or to agree")
	}
	if near := x.Find(ConfigMap, "shop", "web", "/r/77/b.yaml"); !near.All(always) || len(near.Objects) != 1 {
		t.Errorf("a near object is lost in the crowd: %v", paths(near.Objects))
	}
}

func TestSimilarFindsEverySlip(t *testing.T) {
	for _, name := range []string{"backup", "billing", "payments"} {
		x := New(nil)
		put(x, "/a.yaml", app(name))
		for i := range name {
			slips := []string{name[:i] + name[i+1:], name[:i] + "z" + name[i:], name[:i] + "z" + name[i+1:], name + "z"}
			if i > 0 && name[i-1] != name[i] {
				slips = append(slips, name[:i-1]+name[i:i+1]+name[i-1:i]+name[i+1:])
			}
			for _, slip := range slips {
				if len(x.Similar(ConfigMap, "shop", slip, "/b.yaml").Objects) != 1 {
					t.Errorf("%s does not lead to %s", slip, name)
				}
			}
		}
	}
	for _, pair := range [][2]string{{"cache", "cache"}, {"node-1", "node-2"}, {"cache", "cache2"}, {"node-12", "node-21"}, {"apis", "apps"}, {"backup", "bakcop"}} {
		if IsTypo(pair[0], pair[1]) {
			t.Errorf("%v count as a slip", pair)
		}
	}
}

func TestReverseLookups(t *testing.T) {
	x := New(nil)
	put(x, "/dev/a.yaml", app("web")+app("api"))
	put(x, "/prod/a.yaml", app("web"))
	objects := x.File("/prod/a.yaml")
	if got := x.Referrers(objects[2]); len(got) != 1 || got[0].From != objects[0] || got[0].Part != "level" {
		t.Errorf("the ConfigMap's referrers are %v, want only its own Deployment", got)
	}
	if got := paths(x.Selecting(objects[0], 10)); !slices.Equal(got, []string{"/dev/a.yaml", "/prod/a.yaml"}) {
		t.Errorf("the Deployment is selected from %v", got)
	}
	if got := x.Selected(objects[1].Selector, "shop", "/prod/a.yaml").Objects; len(got) != 1 || got[0] != objects[0] {
		t.Errorf("the Service selects %v", paths(got))
	}
	if got := x.OfType(Service, "shop", "/prod/b.yaml", 2); len(got) != 2 || got[0] != objects[1] {
		t.Errorf("the nearest Services are in %v", paths(got))
	}
}

func TestReplaceKeepsQuotesAndTypes(t *testing.T) {
	text := app("web")
	objects := summarize("/a.yaml", text)
	for _, test := range []struct {
		object     *Object
		name, want string
	}{{objects[0], "api", "{name: api,"}, {objects[0], "no", `{name: "no",`}, {objects[1], "007", `{name: "007",`}} {
		edit := test.object.Shifted(3).Replace(test.object.NameAt, test.name)[0]
		if shifted := "###" + text; !strings.Contains(shifted[:edit.Start]+edit.Text+shifted[edit.End:], test.want) {
			t.Errorf("renaming to %s does not give %s", test.name, test.want)
		}
	}
}

func TestSummaryKeepsNoSecret(t *testing.T) {
	const keys = "git.example.com ssh-ed25519 AAAAC3Nza"
	text := "{apiVersion: v1, kind: Secret, metadata: {name: login}, stringData: {path: /hunter2}, data: {path: eA==, hosts: " +
		base64.StdEncoding.EncodeToString([]byte(keys)) + "}}"
	secret := summarize("/a.yaml", text)[0]
	if all := fmt.Sprintf("%+v", *secret.Summary); strings.Contains(all, "hunter2") || strings.Contains(all, "AAAA") {
		t.Errorf("the summary holds a value: %s", all)
	}
	if len(secret.Keys) != 2 || !secret.Key("hosts").Traits.Has(HostKey) || secret.Key("path").Traits.Has(HostKey) {
		t.Errorf("the keys are %+v", secret.Keys)
	}
}

func TestNoStringOfASummaryKeepsTheTextAlive(t *testing.T) {
	text := app("storefront") + "---\n{apiVersion: cert-manager.io/v1, kind: Certificate, metadata: {name: a}, spec: {secretName: b}}" +
		"\n---\n{apiVersion: v1, kind: ConfigMap, metadata: {name: a}, data: {path: /etc/a}}"
	address := func(s string) uintptr { return uintptr(unsafe.Pointer(unsafe.StringData(s))) }
	var search func(reflect.Value)
	search = func(v reflect.Value) {
		switch v.Kind() {
		case reflect.String:
			if address(v.String())-address(text) < uintptr(len(text)) {
				t.Errorf("%q keeps the file's text alive", v.String())
			}
		case reflect.Pointer:
			search(v.Elem())
		case reflect.Slice:
			for i := range v.Len() {
				search(v.Index(i))
			}
		case reflect.Struct:
			for _, field := range v.Fields() {
				search(field)
			}
		}
	}
	search(reflect.ValueOf(summarize("/a.yaml", text)))
}

func TestObjectsPutInBulkAreAllFound(t *testing.T) {
	x := New(nil)
	const files = maxQueued / 10
	for _, i := range rand.New(rand.NewPCG(1, 2)).Perm(files) {
		put(x, fmt.Sprintf("/%d/a.yaml", i), app(fmt.Sprint("app", i%7)))
	}
	for i := range files {
		from := fmt.Sprintf("/%d/a.yaml", i)
		if found := x.Find(Service, "shop", fmt.Sprint("app", i%7), from).Objects; len(found) != 1 || found[0].Path != from {
			t.Fatalf("from %s, found %v", from, found)
		}
	}
}

func BenchmarkSummarize(b *testing.B) {
	roots := parse("/a.yaml", app("storefront"))
	b.ReportAllocs()
	for i := 0; b.Loop(); i++ {
		summarizeRoot(roots[i%len(roots)])
	}
}

// workspace returns an index of 100,000 objects, whose names repeat in each folder, and a file of 135 of them.
func workspace() (*Index, []*Object) {
	var text strings.Builder
	for i := range 45 {
		text.WriteString(app(fmt.Sprint("storefront-", i)))
	}
	x := New(nil)
	for i := range 741 {
		put(x, fmt.Sprintf("/r/%d/a.yaml", i), text.String())
	}
	return x, x.File("/r/300/a.yaml")
}

// BenchmarkKeystroke renames the first object of a file, which moves the rest.
func BenchmarkKeystroke(b *testing.B) {
	x, objects := workspace()
	edits := [2]*Object{summarize("/r/300/a.yaml", app("storefront"))[0], objects[0]}
	b.ReportAllocs()
	for i := 0; b.Loop(); i++ {
		moved := append(make([]*Object, 0, len(objects)), edits[i%2])
		for _, o := range objects[1:] {
			moved = append(moved, o.Shifted(1))
		}
		x.Put("/r/300/a.yaml", moved)
	}
}

func BenchmarkFind(b *testing.B) {
	x, _ := workspace()
	b.ReportAllocs()
	for b.Loop() {
		x.Find(ConfigMap, "shop", "storefront-7", "/r/300/a.yaml")
	}
}
