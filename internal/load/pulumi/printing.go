package pulumi

import (
	"slices"
	"strings"

	"pulumi-k8s-lsp/internal/rules"
	"pulumi-k8s-lsp/internal/syntax"
	"pulumi-k8s-lsp/internal/syntax/script"
)

// checkPrintings finds the outputs that a resource's inputs hold as text.
func (r *Resource) checkPrintings(pass *rules.Pass) {
	p := r.Program
	if !isKubernetes(r.Token) || p.Language == syntax.YAML {
		return
	}
	check := func(n *syntax.Node) {
		origin := script.OriginOf(n)
		if origin == nil || n.Kind != syntax.Unknown {
			return
		}
		for _, printing := range origin.Core().Printings() {
			if i := slices.IndexFunc(printing.Holes, func(hole script.Entry) bool { return p.holdsOutput(hole.Value, printing.Form, 0) }); i >= 0 {
				p.reportPrinting(pass, n, printing, printing.Holes[i].Written)
			}
		}
	}
	r.Name.Visit(check)
	r.Inputs.Visit(check)
}

func (p *Program) reportPrinting(pass *rules.Pass, n *syntax.Node, printing *script.Printing, at syntax.Span) {
	remedy, edits := sdks[p.Language].keepOutput(printing)
	if !printing.Span().Holds(at) {
		at = printing.Span()
	}
	finding := pass.ReportSpan(outputAsText, n, at.FirstLine(), "this holds an Output, whose value is not known yet, so it cannot be turned into text here; use %s", remedy)
	if written := script.OriginOf(n).Written(); written == printing.Span() && n.Container() != nil && printing.Form != script.Serialized {
		finding.Fix("Use "+remedy, edits)
		return
	} else if !written.Holds(at) {
		finding.SeeAt(written.FirstLine().Location(), "the text is used here")
	}
	// Other code may need a string.
	finding.Suggest("Use "+remedy, edits)
}

// maxSerialized bounds how deep a value that becomes JSON is searched, and maxSerializedItems how wide.
const (
	maxSerialized      = 3
	maxSerializedItems = 32
)

func (p *Program) holdsOutput(v *script.Value, form script.Form, depth int) bool {
	return slices.ContainsFunc(v.Leaves(), func(leaf *script.Value) bool {
		if form != script.Serialized || depth == maxSerialized || !leaf.IsIntact() {
			return p.isOutput(leaf)
		}
		return slices.ContainsFunc(leaf.Entries[:min(len(leaf.Entries), maxSerializedItems)], func(entry *script.Entry) bool {
			return p.holdsOutput(entry.Value, form, depth+1)
		})
	})
}

// plainProviders are the packages whose classes are all generated, so that each member of a resource is an output.
var plainProviders = strings.Fields(`aws aws-native aws_native azure azure-native azure_native azuread cloudflare command digitalocean
	docker-build docker_build gcp github google-native google_native hcloud kubernetes linode mysql postgresql random tls vault`)

// isOutput reports whether a value certainly is one, and is not handled as its type requires.
func (p *Program) isOutput(v *script.Value) bool {
	if v.IsTested() || v.Type == syntax.String {
		return false
	}
	if v.Kind == script.Deferred {
		return true
	}
	f := p.valueFlow(v, 0)
	if f == nil || !f.exact || len(f.reads[0].path) == 0 {
		return false
	}
	source, member := f.reads[0].resource, f.reads[0].path[0]
	pkg, _, _ := strings.Cut(source.Token, ":")
	// A subclass has members of its own, and the value of a Python enum looks like a resource's.
	isInternal := member == "" || member == "value" || strings.HasPrefix(member, "pulumi") || member[0] < 'a' || member[0] > 'z'
	return slices.Contains(plainProviders, pkg) && source.value.Kind != script.Instance && source.Name != nil && !isInternal
}

// pulumiImport returns the name under which a file has Pulumi's module, and the edit that imports it if need be.
func pulumiImport(file *script.File, module, statement string) (string, []syntax.Edit) {
	if name := file.ImportedAs(func(imported string) bool { return imported == module }); name != "" {
		return name, nil
	}
	text, offset := file.Source.Text, 0
	for line := range strings.Lines(text) {
		if (strings.HasPrefix(line, "import ") || strings.HasPrefix(line, "from ")) && strings.Contains(line, "pulumi") {
			return "pulumi", []syntax.Edit{file.Source.Span(offset, offset).Replace(statement + line[len(strings.TrimRight(line, "\r\n")):])}
		}
		offset += len(line)
	}
	// An edit with no path voids the fix.
	return "pulumi", []syntax.Edit{{}}
}

// codeOf returns the parts that are code, as the arguments of a call.
func codeOf(parts []script.Part) string {
	var arguments []string
	for _, part := range parts {
		if part.Code.Source != nil {
			arguments = append(arguments, part.Code.Text())
		}
	}
	return strings.Join(arguments, ", ")
}
