package lsp_test

import (
	"encoding/json"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

func TestEditedKustomizationChangesItsFiles(t *testing.T) {
	const partial = "apiVersion: v1\nkind: Pod\nmetadata: {name: a}\nspec:\n  containers:\n    - name: a\n"
	e := start(t, map[string]string{"kustomization.yaml": "", "a.yaml": partial}, nil)
	e.open("kustomization.yaml", "resources:\n  - a.yaml\n")
	e.open("a.yaml", partial)
	e.expect("a.yaml", "6:7 missing-field")
	e.replace("kustomization.yaml", "resources:\n  - ", "resources: [https://example.com/base]\npatches:\n  - path: ")
	e.expect("a.yaml")
}

func TestLoneFileSeesItsRepository(t *testing.T) {
	e := start(t, map[string]string{".git/HEAD": "", ".pulumi-k8s-lsp.yaml": `kubernetesVersion: "1.31"`, "apps/a.yaml": pod}, object{"rootUri": nil})
	e.open("apps/a.yaml", pod)
	if got := e.status("apps/a.yaml").KubernetesVersion; got != "1.31" {
		t.Errorf("the version is %s", got)
	}
}

func TestFindingInAnImportedFile(t *testing.T) {
	const (
		shared  = "export const container = {\n  name: \"a\",\n  imagePulPolicy: \"Always\",\n  image: \"a:1\",\n};\n"
		program = `import * as k8s from "@pulumi/kubernetes";
import { container } from "./shared";

new k8s.core.v1.Pod("a", { spec: { containers: [container] } });
`
	)
	e := start(t, map[string]string{"Pulumi.yaml": "name: a\nruntime: nodejs\n", "shared.ts": shared, "a.ts": program, "b.ts": program}, nil)
	e.open("a.ts", program)
	e.open("b.ts", program)
	e.expect("a.ts")
	e.expect("b.ts")
	e.expect("shared.ts", "3:3 unknown-field")

	e.open("shared.ts", shared)
	e.replace("shared.ts", "export", "\nexport")
	e.expect("shared.ts", "4:3 unknown-field")
	e.apply("shared.ts", e.actions("shared.ts", "imagePul", "quickfix")[0].Edit)
	e.expect("shared.ts")

	e.close("shared.ts") // without saving
	e.expect("shared.ts", "3:3 unknown-field")

	for _, method := range []string{"completion", "definition", "prepareRename", "documentSymbol", "foldingRange"} {
		got := json.RawMessage("null")
		if e.call("textDocument/"+method, e.at("a.ts", "containers"), &got); string(got) != "null" && string(got) != "[]" {
			t.Errorf("%s answers %s in a program", method, got)
		}
	}
	e.close("a.ts")
	e.close("b.ts")
	e.expect("shared.ts", "3:3 unknown-field")
}

var overlays = map[string]string{
	"base/kustomization.yaml": "resources: [account.yaml]\n",
	"base/account.yaml":       "apiVersion: v1\nkind: ServiceAccount\nmetadata: {name: web}\n",
	"dev/kustomization.yaml":  "namePrefix: dev-\nresources: [../base]\n",
	"prod/kustomization.yaml": "namePrefix: prod-\nresources: [../base]\npatches: [{path: token.yaml}]\n",
	"prod/token.yaml":         "apiVersion: v1\nkind: ServiceAccount\nmetadata: {name: web}\nautomountServiceAccountToken: false\n",
}

func TestRenderFollowsEditsAndOffersEachTarget(t *testing.T) {
	e := start(t, overlays, nil)
	e.open("base/account.yaml", overlays["base/account.yaml"])
	render := func(target string) (got struct {
		Text    string   `json:"text"`
		Target  string   `json:"target"`
		Targets []string `json:"targets"`
	}) {
		arguments := []object{{"uri": e.uri("base/account.yaml"), "target": target}}
		e.call("workspace/executeCommand", object{"command": "pulumi-k8s-lsp.render", "arguments": arguments}, &got)
		return got
	}
	if got := render(""); got.Target != "dev" || !slices.Equal(got.Targets, []string{"dev", "prod"}) || !strings.Contains(got.Text, "name: dev-web") {
		t.Errorf("got %+v", got)
	}
	e.replace("base/account.yaml", "web}", "web, labels: {tier: front}}")
	if got := render("prod").Text; !strings.Contains(got, "name: prod-web") || !strings.Contains(got, "tier: front") || !strings.Contains(got, "Token: false") {
		t.Errorf("got %s", got)
	}
}

func TestNavigationBetweenAPatchAndItsObject(t *testing.T) {
	e := start(t, overlays, nil)
	for _, name := range []string{"base/account.yaml", "prod/token.yaml"} {
		e.open(name, overlays[name])
	}
	var got json.RawMessage
	if e.call("textDocument/definition", e.at("prod/token.yaml", "web"), &got); !strings.Contains(string(got), "base/account.yaml") {
		t.Errorf("the patch leads to %s", got)
	}
	params := e.at("base/account.yaml", "web")
	params["context"] = object{"includeDeclaration": false}
	if e.call("textDocument/references", params, &got); !strings.Contains(string(got), "prod/token.yaml") {
		t.Errorf("the object leads to %s", got)
	}
}

func TestAKindFromASchemaLocationHasHover(t *testing.T) {
	schemas := t.TempDir()
	must(t, os.WriteFile(filepath.Join(schemas, "pool.json"), []byte(`{"properties": {"spec": {"properties": {"size": {"type": "integer", "description": "How many there are."}}}}}`), 0o644))
	e := start(t, nil, object{"initializationOptions": object{"schemaLocations": []string{filepath.Join(schemas, "{{.ResourceKind}}.json")}}})
	e.open("pool.yaml", "apiVersion: example.com/v1\nkind: Pool\nmetadata: {name: a}\nspec:\n  size: many\n")
	e.expect("pool.yaml", "5:9 wrong-type")
	if got := e.hoverText("pool.yaml", "size"); !strings.Contains(got, "How many there are") {
		t.Errorf("the hover is %q", got)
	}
}
