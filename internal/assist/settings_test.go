package assist_test

import (
	"slices"
	"strings"
	"testing"

	"pulumi-k8s-lsp/internal/assist"
	"pulumi-k8s-lsp/internal/engine"
	"pulumi-k8s-lsp/internal/schema"
	"pulumi-k8s-lsp/internal/settings"
	"pulumi-k8s-lsp/internal/workspace"
)

func TestSettingsFile(t *testing.T) {
	at := func(marked string) (assist.Document, int) {
		file := engine.File{Path: "/a/" + settings.Name, Text: strings.Replace(marked, "‸", "", 1)}
		checker := &engine.Engine{Catalog: schema.Bundled(schema.Newest)}
		return assist.Document{File: file, Engine: checker, Known: engine.NewKnowledge(workspace.NewDisk(), nil)}, strings.Index(marked, "‸")
	}
	for text, want := range map[string]string{
		"‸":                               "kubernetesVersion",
		"kubernetesVersion: ‸":            "1.30",
		"rules:\n  unk‸":                  "unknown-field",
		"rules:\n  unknown-field: ‸":      "off",
		"overrides:\n  - ‸":               "files",
		"overrides:\n  - rules:\n      ‸": "wrong-type",
	} {
		d, offset := at(text)
		offers := func(label string) bool {
			return slices.ContainsFunc(d.Complete(offset), func(c assist.Completion) bool { return c.Label == label })
		}
		if !offers(want) || offers("apiVersion") {
			t.Errorf("%q: want %s and no apiVersion, got %+v", text, want, d.Complete(offset))
		}
	}
	d, offset := at("rules:\n  unused-ig‸nore: off\n")
	if hover := d.HoverAt(offset); hover == nil || !strings.Contains(hover.Plain, "silences nothing") {
		t.Errorf("the hover is %+v", hover)
	}
}
