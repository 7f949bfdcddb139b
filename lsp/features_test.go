package lsp_test

import (
	"encoding/json"
	"slices"
	"strings"
	"testing"

	"go.lsp.dev/protocol"
)

func TestQuickFixAndFixAll(t *testing.T) {
	const text = `apiVersion: v1
kind: Pod
metadata: {name: a, labels: {on-call: 1}}
spec:
  containers:
    - name: a
      image: a:1
      nodeName: 7 # Wrong twice: the second shows once the first is mended.
`
	e := start(t, nil, nil)
	e.open("a.yaml", text)
	fixes := e.actions("a.yaml", "metadata", "quickfix")
	if len(fixes) != 2 {
		t.Fatalf("the line's fixes are %v", fixes)
	}
	e.apply("a.yaml", fixes[0].Edit)
	e.expect("a.yaml", "8:7 misplaced-field")

	e.open("a.yaml", text)
	e.apply("a.yaml", e.actions("a.yaml", "metadata", "quickfix")[1].Edit)
	e.find("a.yaml", "# pulumi-k8s-lsp: ignore wrong-type\nmetadata")
	e.expect("a.yaml", "9:7 misplaced-field")

	e.open("a.yaml", text)
	all := e.actions("a.yaml", "kind", "source.fixAll")
	if len(all) != 1 || all[0].Kind != "source.fixAll.pulumi-k8s-lsp" {
		t.Fatalf("fixing all offers %v", all)
	}
	e.apply("a.yaml", all[0].Edit)
	e.expect("a.yaml")
	e.find("a.yaml", "{on-call: \"1\"}")
	e.find("a.yaml", "\n  nodeName: \"7\" # Wrong twice")
	if left := e.actions("a.yaml", "kind"); len(left) > 0 {
		t.Errorf("a clean file has the actions %v", left)
	}
}

func TestAddsMissingFields(t *testing.T) {
	e := start(t, nil, nil)
	e.open("a.yaml", "apiVersion: v1\nkind: Pod\nmetadata: {name: a}\nspec:\n  containers:\n    - name: a\n")
	offered := e.actions("a.yaml", "- |name", "quickfix")
	// The last one ignores the finding.
	if len(offered) < 2 {
		t.Fatalf("the actions are %v", offered)
	}
	e.apply("a.yaml", offered[0].Edit)
	e.find("a.yaml", "    - name: a\n      image:")
}

func TestEditsNameTheirVersion(t *testing.T) {
	e := start(t, map[string]string{"pod.yaml": pod}, object{"capabilities": object{"workspace": object{"workspaceEdit": object{"documentChanges": true}}}})
	e.open("settings.yaml", configMap)
	params := e.at("settings.yaml", "settings")
	params["newName"] = "options"
	var edit struct {
		Changes []struct {
			Document object `json:"textDocument"`
		} `json:"documentChanges"`
	}
	e.call("textDocument/rename", params, &edit)
	if len(edit.Changes) != 2 || edit.Changes[0].Document["version"] != nil || edit.Changes[1].Document["version"] != 1.0 {
		t.Errorf("the edit is %+v", edit)
	}
}

func TestCompletionAndHoverSuitTheEditor(t *testing.T) {
	rich := object{"textDocument": object{
		"completion": object{"completionItem": object{"snippetSupport": true, "documentationFormat": []string{"markdown"}}},
		"hover":      object{"contentFormat": []string{"markdown", "plaintext"}},
	}}
	for markup, capabilities := range map[string]object{"markdown": rich, "plaintext": {}} {
		e := start(t, map[string]string{"crd.yaml": widgetCRD}, object{"capabilities": capabilities})
		complete := func(at, label string) object {
			var list struct {
				Items []object `json:"items"`
			}
			e.call("textDocument/completion", e.at("a.yaml", at), &list)
			i := slices.IndexFunc(list.Items, func(item object) bool { return item["label"] == label })
			if i < 0 {
				t.Fatalf("%s is not among %v", label, list.Items)
			}
			return list.Items[i]
		}
		e.open("a.yaml", strings.Replace(widget, "size: 3", "si", 1)+"---\nDepl")
		e.status("a.yaml")

		text := complete("Depl|", "Deployment")["textEdit"].(object)["newText"].(string)
		if strings.Contains(text, "${1:") != (markup == "markdown") {
			t.Errorf("%s: the skeleton is\n%s", markup, text)
		}
		item, resolved := complete("  si|", "size"), object{}
		e.call("completionItem/resolve", item, &resolved)
		if docs, _ := resolved["documentation"].(object); item["documentation"] != nil || docs["kind"] != markup {
			t.Errorf("%s: %v resolves to %v", markup, item, resolved)
		}

		e.replace("a.yaml", "  si", "  size: big")
		var hover struct {
			Contents protocol.MarkupContent `json:"contents"`
		}
		e.call("textDocument/hover", e.at("a.yaml", "size"), &hover)
		if string(hover.Contents.Kind) != markup || !strings.Contains(hover.Contents.Value, "How ") {
			t.Errorf("%s: the hover is %+v", markup, hover)
		}
	}
}

func TestOnlyASpaceAfterAColonOpensCompletions(t *testing.T) {
	e := start(t, nil, nil)
	e.open("a.yaml", "apiVersion: v1\nkind: Service\nspec:\n  type: \n  ")
	for at, opens := range map[string]bool{"type: |": true, "type: \n  |": false} {
		params := e.at("a.yaml", at)
		params["context"] = object{"triggerKind": 2, "triggerCharacter": " "}
		var list struct {
			Items []object `json:"items"`
		}
		if e.call("textDocument/completion", params, &list); len(list.Items) > 0 != opens {
			t.Errorf("%q gets %d items", at, len(list.Items))
		}
	}
}

func TestNavigation(t *testing.T) {
	e := start(t, map[string]string{"settings.yaml": configMap}, object{"capabilities": object{
		"textDocument": object{"documentSymbol": object{"hierarchicalDocumentSymbolSupport": true}},
	}})
	e.open("pod.yaml", pod)
	with := func(params object, key string, value any) object { params[key] = value; return params }
	definition := `{"uri":"` + e.uri("settings.yaml") + `","range":{"start":{"line":3,"character":8},"end":{"line":3,"character":16}}}`
	use := `"range":{"start":{"line":11,"character":36},"end":{"line":11,"character":44}}`
	for _, test := range []struct {
		method string
		params object
		want   []string
	}{
		{"textDocument/definition", e.at("pod.yaml", "settings"), []string{definition}},
		{"textDocument/references", with(e.at("pod.yaml", "settings"), "context", object{"includeDeclaration": true}), []string{definition, use}},
		{"textDocument/prepareRename", e.at("pod.yaml", "settings"), []string{use, `"placeholder":"settings"`}},
		{"textDocument/rename", with(e.at("pod.yaml", "settings"), "newName", "x"), []string{use + `,"newText":"x"`, e.uri("settings.yaml")}},
		{"textDocument/documentSymbol", e.document("pod.yaml"), []string{`"name":"Pod tool"`, `"children":[`}},
		{"textDocument/foldingRange", e.document("pod.yaml"), []string{`{"startLine":2,"endLine":3}`}},
		{"textDocument/selectionRange", with(e.document("pod.yaml"), "positions", []any{e.at("pod.yaml", "settings")["position"]}), []string{`[{` + use + `,"parent":{`}},
		{"workspace/symbol", object{"query": "sett"}, []string{`"name":"ConfigMap settings"`, definition}},
		{"textDocument/hover", with(e.document("closed.yaml"), "position", protocol.Position{}), []string{"null"}},
	} {
		got := json.RawMessage("null")
		e.call(test.method, test.params, &got)
		for _, want := range test.want {
			if !strings.Contains(string(got), want) {
				t.Errorf("%s: %s is not in %s", test.method, want, got)
			}
		}
	}
	if err := e.try("textDocument/prepareRename", e.at("pod.yaml", "image"), nil); err == nil {
		t.Error("a field of the API can be renamed")
	}
}
