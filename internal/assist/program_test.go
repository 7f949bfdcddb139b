package assist_test

import (
	"slices"
	"strings"
	"testing"

	"pulumi-k8s-lsp/internal/assist"
)

const yamlProgram = `name: shop
runtime: yaml
config:
  size: {type: integer}
variables:
  labels: {app: web}
  probe:
    periodSeconds: 5
resources:
  team:
    type: kubernetes:core/v1:Namespace
  cluster:
    type: pulumi:providers:kubernetes
    properties:
      context: dev
  web:
    type: kubernetes:apps/v1:Deployment
    options:
      protect: true
    properties:
      metadata:
        namespace: ${team.metadata.name}
      spec:
        selector:
          matchLabels: ${labels}
        template:
          metadata:
            labels: ${labels}
          spec:
            containers:
              - name: web
                image: web:1
                livenessProbe: ${probe}
`

func inProgram(old, marked string) string { return strings.Replace(yamlProgram, old, marked, 1) }

func TestCompleteYAMLProgram(t *testing.T) {
	for _, c := range []struct{ text, pick, gives, without string }{
		{inProgram("kubernetes:core/v1:Namespace", "kubernetes:co¦"), "kubernetes:core/v1:Service", "type: kubernetes:core/v1:Service\n", ""},
		{inProgram("Namespace\n", "Namespace\n    ¦\n"), "properties", "    properties:\n      \n", "type"},
		{inProgram("Namespace\n", "Namespace\n    properties:\n      ¦\n"), "metadata", "      metadata:\n", "kind"},
		{inProgram("protect: true", "protect: true\n      ign¦"), "ignoreChanges", "      ignoreChanges: \n", "protect"},
		{inProgram("context: dev", "¦"), "kubeconfig", "kubeconfig: \n", ""},
		{inProgram("image: web:1", "imagePullPolicy: ¦"), "Never", "imagePullPolicy: Never", ""},
		{inProgram("periodSeconds: 5", "periodSeconds: 5\n    ¦"), "httpGet", "    httpGet:\n", "periodSeconds"},
		{inProgram("web:1", "web:${s¦"), "size", "web:${size\n", ""},
		{inProgram("metadata.name}", "metadata.n¦a}"), "name", "${team.metadata.name}", "id"},
		{inProgram("web:1", "${team.¦}"), "urn", "${team.urn}", ""},
		{inProgram("web:1", "${labels.¦}"), "app", "${labels.app}", ""},
		{inProgram("web:1", "${pulumi.¦}"), "stack", "${pulumi.stack}", ""},
	} {
		d, offset, _ := newBench(t, 34, nil).open(t, "Pulumi.yaml", c.text)
		found := d.Complete(offset)
		place := func(label string) int {
			return slices.IndexFunc(found, func(completion assist.Completion) bool { return completion.Label == label })
		}
		if place(c.pick) < 0 || place(c.without) >= 0 || !strings.Contains(accept(d.Text, found[place(c.pick)]), c.gives) {
			t.Errorf("%s: not offered as it should be among %d", c.pick, len(found))
		}
	}
}

func TestNavigateYAMLProgram(t *testing.T) {
	b := newBench(t, 34, nil)
	d, offset, _ := b.open(t, "Pulumi.yaml", inProgram("${team", "${te¦am"))
	if _, err := d.Rename(offset, "other"); err == nil || b.show(d.Definitions(offset)) != "Pulumi.yaml:10:team" {
		t.Errorf("got %q, %v", b.show(d.Definitions(offset)), err)
	}
	d, offset, _ = b.open(t, "Pulumi.yaml", inProgram("labels: {", "¦labels: {"))
	if edits, err := d.Rename(offset, "tags"); len(edits) != 3 || b.show(d.References(offset)) != "Pulumi.yaml:25:labels Pulumi.yaml:28:labels" {
		t.Errorf("got %q, %v", b.show(d.References(offset)), err)
	}
	for offset := range yamlProgram {
		d.Complete(offset)
		d.HoverAt(offset)
		d.Definitions(offset)
	}
}

func TestHoverSaysWhatAChangeDoes(t *testing.T) {
	const script = "import * as k8s from '@pulumi/kubernetes';\nnew k8s.storage.v1.StorageClass('a', {provisioner: 'b', reclaimPolicy: 'Retain', mountOptions: []});\n"
	for _, c := range []struct{ file, text, want string }{
		{"Pulumi.yaml", inProgram("selector:", "sel¦ector:"), "Changing this replaces the object.\n\nselector: LabelSelector"},
		{"index.ts", strings.Replace(script, "provisioner", "provi¦sioner", 1), "Changing this replaces the object."},
		{"index.ts", strings.Replace(script, "reclaimPolicy", "¦reclaimPolicy", 1), "The API server refuses"},
		{"index.ts", strings.Replace(script, "mountOptions", "¦mountOptions", 1), ""},
		{"__main__.py", "import pulumi_kubernetes as k8s\nk8s.core.v1.Service('a', spec={'clu¦ster_ip': 'None'})\n", "Changing this replaces the object."},
	} {
		d, offset, _ := newBench(t, 34, nil).open(t, c.file, c.text)
		if hover := d.HoverAt(offset); (hover == nil) != (c.want == "") || hover != nil && !strings.HasPrefix(hover.Plain, c.want) {
			t.Errorf("%s: want %q, got %+v", c.file, c.want, hover)
		}
	}
}
