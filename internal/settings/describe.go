package settings

import (
	"slices"
	"strings"

	"pulumi-k8s-lsp/internal/rules"
	"pulumi-k8s-lsp/internal/schema"
)

// The keys of the file, of an override and of a chart, sorted.
var (
	topKeys = []string{
		"allowUnchecked", "baseline", "charts", "exclude", "kubernetesVersion", "overrides", "rules", "schemaLocations", "schemas",
	}
	overrideKeys = []string{"files", "kubernetesVersion", "rules", "schemas"}
	chartKeys    = []string{"namespace", "path", "release", "values"}
)

var descriptions = map[string]string{
	"kubernetesVersion": "The Kubernetes release to check against, quoted or not. The default is the newest that is built in.",
	"schemas":           "CRDs, OpenAPI documents, or folders of them. Paths are relative to this file and must stay inside the workspace.",
	"exclude":           "Patterns of files and folders that are neither checked nor indexed, even when named on the command line.",
	"baseline":          "The file of known findings, which lint and the editor then leave out. Its path is relative to this file.",
	"rules":             "Switches rules off, or gives them another severity, by id.",
	"overrides":         "Other settings for some paths. Every override that matches applies, in order.",
	"files":             "Patterns of the files and folders that the override applies to.",
	"schemaLocations":   "Catalogs of JSON Schemas, as for --schema-location. A path is relative to this file. A URL is used only when online.",
	"allowUnchecked":    "Groups, kinds, or pairs such as example.com/Pool, that --fail-on-unchecked lets pass.",
	"charts":            "Installs of the workspace's Helm charts that no other file shows. Each is rendered and checked.",
	"path":              "The chart's folder, relative to this file.",
	"values":            "The install's values files, relative to this file. A later one wins.",
	"release":           "The release's name. The default is release-name.",
	"namespace":         "The release's namespace. The default is default.",
}

// Kind describes the settings file, for completion, hover and the reference.
func Kind(registry *rules.Registry) *schema.Kind {
	severity := &schema.Type{Shape: schema.String, Enum: severityNames}
	byRule := &schema.Type{Shape: schema.Object}
	for _, rule := range registry.Rules() {
		byRule.Fields = append(byRule.Fields, &schema.Field{
			Name: rule.ID, Type: severity, Default: rule.Severity.String(),
			Doc: func() string { return registry.Summary(rule.ID) },
		})
	}
	release := &schema.Type{Shape: schema.String}
	for known := schema.Newest; known >= schema.Oldest; known-- {
		release.Enum = append(release.Enum, known.String())
	}
	paths := &schema.Type{Shape: schema.List, Elem: &schema.Type{Shape: schema.String}}
	types := map[string]*schema.Type{
		"kubernetesVersion": release, "schemas": paths, "exclude": paths, "files": paths, "values": paths, "rules": byRule,
		"baseline": paths.Elem, "path": paths.Elem, "release": paths.Elem,
		"namespace": paths.Elem, "schemaLocations": paths, "allowUnchecked": paths,
	}
	object := func(keys []string) *schema.Type {
		t := &schema.Type{Shape: schema.Object}
		for _, key := range keys {
			required := key == "files" || key == "path"
			doc := func() string { return descriptions[key] }
			t.Fields = append(t.Fields, &schema.Field{Name: key, Type: types[key], Required: required, Doc: doc})
		}
		return t
	}
	types["overrides"] = &schema.Type{Shape: schema.List, Elem: object(overrideKeys)}
	types["charts"] = &schema.Type{Shape: schema.List, Elem: object(chartKeys)}
	root := object(topKeys)
	return &schema.Kind{
		Kind: "Settings", Custom: true, Served: true, Origin: "the settings of pulumi-k8s-lsp", Type: func() *schema.Type { return root },
	}
}

// Reference returns a table of the settings in Markdown.
func Reference(registry *rules.Registry) string {
	root := Kind(registry).Type()
	table := "| Key | Where | Value | Meaning |\n|---|---|---|---|\n"
	files := root.Child("overrides").Elem.Field("files")
	for _, field := range slices.Concat(root.Fields, []*schema.Field{files}, root.Child("charts").Elem.Fields) {
		var where []string
		if slices.Contains(topKeys, field.Name) {
			where = append(where, "top")
		}
		if slices.Contains(overrideKeys, field.Name) {
			where = append(where, "override")
		}
		if slices.Contains(chartKeys, field.Name) {
			where = append(where, "chart")
		}
		value := "list"
		switch t := field.Type; t.Shape {
		case schema.String:
			value = "path"
			if len(t.Enum) > 0 {
				value = t.Enum[len(t.Enum)-1] + " to " + t.Enum[0]
			} else if field.Name == "release" || field.Name == "namespace" {
				value = "name"
			}
		case schema.Object:
			value = "[rule](rules.md) to `" + strings.Join(severityNames, "`, `") + "`"
		}
		table += "| `" + field.Name + "` | " + strings.Join(where, ", ") + " | " + value + " | " + field.Doc.String() + " |\n"
	}
	return table
}
