package report

import (
	"slices"
	"strings"

	"pulumi-k8s-lsp/internal/engine"
	"pulumi-k8s-lsp/internal/syntax"
)

// document is the offset of a YAML document, with the template that Helm's "# Source:" comment names, if any.
type document struct {
	start    int
	template string
}

// template returns the Helm template that a place was rendered from, or "".
func (l *locator) template(at syntax.Location) string {
	file := l.lines(at.Path)
	if file.documents == nil {
		file.documents = documentsOf(l.run.Texts[at.Path])
	}
	after, _ := slices.BinarySearchFunc(file.documents, at.Start+1, func(d document, offset int) int { return d.start - offset })
	return file.documents[after-1].template
}

func documentsOf(text *engine.Text) []document {
	documents, start, opening := []document{{}}, 0, true
	for line := range strings.Lines(text.Content) {
		content := strings.TrimRight(line, " \r\n")
		name, named := strings.CutPrefix(content, "# Source: ")
		ofChart := named && (strings.Contains(name, "/templates/") || strings.Contains(name, "crds/")) && !strings.Contains(name, "://")
		if opening && ofChart && len(masksIn(text, start, start+len(content))) == 0 {
			documents[len(documents)-1].template = name
		}
		opening = content == "---"
		if opening {
			documents = append(documents, document{start: start})
		}
		start += len(line)
	}
	return documents
}
