package structure

import (
	"strconv"
	"strings"

	"pulumi-k8s-lsp/internal/rules"
	"pulumi-k8s-lsp/internal/syntax"
)

// reportOldBackend reports a stray that an Ingress had before v1, and says whether it was one.
func reportOldBackend(p *rules.Pass, at rules.Typed, stray *syntax.Node) bool {
	mapping := at.Node
	switch {
	case strings.HasSuffix(at.Type.Name, "/v1.IngressSpec") && stray.Key == "backend":
		finding := p.ReportKey(UnknownField, stray, `"backend" is the form before v1; write %q`, p.Spell(mapping, "defaultBackend"))
		if mapping.Get("defaultBackend").Absent() {
			finding.Fix("Change to defaultBackend", mapping.Dialect().Rename(stray, "defaultBackend"))
		}
	case !strings.HasSuffix(at.Type.Name, "/v1.IngressBackend"):
		return false
	case stray.Key == "serviceName":
		p.ReportKey(UnknownField, stray, "%q is the form before v1; write service.name", p.Name(stray)).
			Fix("Change to the v1 form", convertBackend(mapping))
	case stray.Key == "servicePort":
		p.ReportKey(UnknownField, stray, "%q is the form before v1; write service.port.number, or service.port.name", p.Name(stray)).
			Fix("Change to the v1 form", convertBackend(mapping))
	default:
		return false
	}
	return true
}

// convertBackend returns the edits that turn serviceName and servicePort into a service.
// It leaves the values, and any comments, as they are written.
func convertBackend(backend *syntax.Node) []syntax.Edit {
	name, port := backend.Entry("serviceName"), backend.Entry("servicePort")
	if name == nil || !port.Scalar() || len(backend.Items) != 2 || !isKeyInPlace(name) || !isKeyInPlace(port) {
		return nil
	}
	portKey := "number"
	if port.Kind == syntax.String {
		if _, err := strconv.Atoi(port.Text); err == nil {
			return nil
		}
		portKey = "name"
	}
	first := backend.Items[0].KeySpan
	before := first.Source.Text[:first.Start]
	indent := before[len(strings.TrimRight(before, " ")):]
	lineBreak := "\n"
	if strings.HasSuffix(before, "\r\n"+indent) {
		lineBreak = "\r\n"
	}
	keys := map[*syntax.Node]string{name: "  name", port: "  port:" + lineBreak + indent + "    " + portKey}
	return []syntax.Edit{
		first.Replace("service:" + lineBreak + indent + keys[backend.Items[0]]),
		backend.Items[1].KeySpan.Replace(keys[backend.Items[1]]),
	}
}

// isKeyInPlace reports whether an entry is one line of a YAML block.
func isKeyInPlace(entry *syntax.Node) bool {
	key := entry.KeySpan
	return key.Source != nil && entry.Parent.Style == syntax.Block && !entry.Is(syntax.Merged) && entry.Span.Source == key.Source &&
		key.End < entry.Span.End && startsItsLine(key) && !strings.Contains(key.Source.Text[key.Start:entry.Span.End], "\n")
}
