package index

import (
	"path"
	"slices"
	"strings"

	"pulumi-k8s-lsp/internal/syntax"
)

// Controller is the type of a note on an install of the Pulumi operator. Its name says whether that has SSH host keys.
// It is no object, so File and Search leave it out.
var Controller = Type{"pulumi.com", "controller"}

// valuesFile is the type of an Application's reference to a file of values for
// a chart. The reference's Name is the file's, and its Part is the path as given.
func valuesFile(chart string) Type { return Type{chart, "values file"} }

// ChartSources calls visit with each source of an Application and the name of its chart.
func ChartSources(spec *syntax.Node, visit func(source *syntax.Node, chart string)) {
	for _, source := range append([]*syntax.Node{spec.Get("source")}, spec.Get("sources").Elements()...) {
		chart, _ := source.Get("chart").Str()
		if chart == "" {
			chart, _ = source.Get("repoURL").Str() // an OCI address ends in the chart's name
		}
		if source.Get("helm").Present() || source.Get("chart").Present() {
			visit(source, strings.TrimSuffix(path.Base(chart), ".git"))
		}
	}
}

func (b *builder) valuesFiles(spec *syntax.Node) {
	ChartSources(spec, func(source *syntax.Node, chart string) {
		for _, file := range source.At("helm", "valueFiles").Elements() {
			given, _ := file.Str()
			if strings.HasPrefix(given, "$") {
				_, given, _ = strings.Cut(given, "/") // names the repository that holds the file
			}
			if given != "" {
				b.References = append(b.References, Reference{
					Target: valuesFile(b.keep(chart)), Name: b.keep(path.Base(given)), Part: b.keep(path.Clean("/" + given)), Optional: true,
				})
			}
		}
	})
}

// ValuesFor returns the Applications that give the file to a chart as its values.
func (x *Index) ValuesFor(chart, file string) []Mention {
	return slices.DeleteFunc(x.Mentions(valuesFile(chart), "", path.Base(file), file), func(m Mention) bool {
		return !strings.HasSuffix(file, m.Part)
	})
}
