package lsp_test

import (
	"encoding/json"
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
