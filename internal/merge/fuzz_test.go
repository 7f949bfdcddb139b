package merge_test

import (
	"reflect"
	"testing"

	"pulumi-k8s-lsp/internal/merge"
	"pulumi-k8s-lsp/internal/schema"
	"pulumi-k8s-lsp/internal/syntax"
	"pulumi-k8s-lsp/internal/syntax/yaml"
)

// FuzzMerge holds that a merge leaves a whole tree, keeps the entries that the patch does not name, and sets the scalars that it does.
func FuzzMerge(f *testing.F) {
	const base = `{metadata: {finalizers: [a, b]}, a: [{name: b}], spec: {containers: [{name: a, ports: [{containerPort: 1, protocol: TCP}]}, {name: b}]}}`
	for _, patch := range []string{
		`{kind: Pod, a: [{name: b, c: d}], metadata: {finalizers: [b, c]}, spec: null}`,
		`spec: {containers: [{name: a, ports: [{containerPort: 1}, {containerPort: 2}]}, {name: b, $patch: delete}, {name: b}, {image: c}]}`,
		`spec: {$patch: replace, containers: [{$patch: replace}, {name: c, env: [{name: a, value: null}]}]}`,
	} {
		f.Add(base, patch, true)
		f.Add(base, patch, false)
	}
	pod := schema.Bundled(schema.Newest).Kind("v1", "Pod").Type()
	f.Fuzz(func(t *testing.T, baseText, patchText string, asKustomize bool) {
		base, patch := mappingOf(baseText), mappingOf(patchText)
		if base == nil || patch == nil {
			return
		}
		want := map[string]any{}
		for _, entry := range base.Items {
			want[entry.Key] = entry.Value()
		}
		for _, entry := range patch.Items {
			if delete(want, entry.Key); entry.Scalar() && entry.Kind != syntax.Null && entry.Key != merge.Directive {
				want[entry.Key] = entry.Value()
			}
		}
		merger := &merge.Merger{FallbackKey: "name"}
		if asKustomize {
			merger = &merge.Merger{PatchFirst: true, Keyless: func(*syntax.Node, string) {}, HalfKeyed: func(_, _ *syntax.Node, _ string) {}}
		}
		merger.Into(base, patch, pod)
		for key, value := range want {
			if got := base.Entry(key); got == nil || !reflect.DeepEqual(got.Value(), value) {
				t.Fatalf("%s is not %v", key, value)
			}
		}
		merge.DropRepeats(base, pod)
		base.Visit(func(node *syntax.Node) {
			for _, item := range node.Items {
				if item == nil {
					t.Fatalf("%s has a hole", node.Key)
				}
			}
		})
	})
}

func mappingOf(text string) *syntax.Node {
	read := yaml.Parse(&syntax.Source{Text: text}, yaml.Options{})
	if len(read.Problems) > 0 || len(read.Roots) == 0 || read.Roots[0].Kind != syntax.Mapping {
		return nil
	}
	// A value that is not equal to itself, such as NaN, cannot be compared afterwards.
	if root := read.Roots[0]; reflect.DeepEqual(root.Value(), root.Value()) {
		return root
	}
	return nil
}
