package pulumi

import (
	"strings"

	"pulumi-k8s-lsp/internal/index"
	"pulumi-k8s-lsp/internal/rules"
	"pulumi-k8s-lsp/internal/rules/references"
	"pulumi-k8s-lsp/internal/schema"
	"pulumi-k8s-lsp/internal/syntax"
	"pulumi-k8s-lsp/internal/syntax/script"
)

// checkReferences follows the names in an object that only a program can tell: outputs, and logical names.
func (r *Resource) checkReferences(pass *rules.Pass) {
	if r.dead {
		return
	}
	p := r.Program
	group, _ := schema.SplitAPIVersion(r.Object.APIVersion)
	r.Inputs.Visit(func(n *syntax.Node) { p.checkNamespaceOutput(pass, n) })
	each(r.Inputs, func(namespace *syntax.Node) {
		r.checkMention(pass, namespace, "Namespace")
	}, namespacePath...)
	index.Links(r.Inputs, index.Type{Group: group, Kind: r.kind()}, func(link index.Link) {
		if !link.Repeat && link.Spelling == index.Plain {
			each(link.Name, func(name *syntax.Node) { r.checkMention(pass, name, link.Target.Kind) })
		}
		each(link.Namespace, func(namespace *syntax.Node) { r.checkMention(pass, namespace, "Namespace") })
		if target := p.referent(link.Name, namePath); target.isWhole(link.Target) && !link.Optional && link.Part != nil {
			references.CheckPart(pass, link, target.summary())
		}
	})
}

// isWhole reports whether a resource, which may be nil, is of a type and says all that its object has.
func (r *Resource) isWhole(t index.Type) bool {
	return r != nil && r.is(t.Group, t.Kind) && !r.Patch && r.Options.Entry("ignoreChanges") == nil
}

// summary is made once, since many objects may refer to one.
func (r *Resource) summary() *index.Object {
	if r.summarized == nil {
		group, _ := schema.SplitAPIVersion(r.Object.APIVersion)
		r.summarized = index.Summarize(r.Inputs, group, r.kind())
	}
	return r.summarized
}

// checkMention checks a value that should name an object of a kind.
func (r *Resource) checkMention(pass *rules.Pass, name *syntax.Node, kind string) {
	p := r.Program
	if target := p.referent(name, idPath); target != nil && target.Object != nil && target.Object.Schema != nil && target.Object.Schema.Namespaced {
		pass.ReportSpan(wrongOutput, name, p.outputPlace(name), "the id of %s is its namespace, a slash and its name, which names no %s; use its %s",
			target.describe(), kind, p.outputPath(namePath)).
			Suggest("Use its name", p.replaceOutput(name, p.idioms().id, p.idioms().name))
	}
	logical, isKnown := name.Str()
	if !isKnown || p.isPart {
		return
	}
	target := p.autoNamed(kind, logical)
	if target == nil || !mayShareCluster(r, target) || p.project.setting("pulumi:autonaming") != unset {
		return
	}
	group, _ := schema.SplitAPIVersion(target.Object.APIVersion)
	x := pass.Index()
	if x == nil || !x.Find(index.Type{Group: group, Kind: kind}, "", logical, name.Span.Location().Path).None() {
		return
	}
	finding := pass.ReportSpan(logicalNameUsed, name, placeOf(name),
		"%s has no metadata.name, so Pulumi names it %s and this names nothing; use its %s, or give it this name",
		target.describe(), syntax.Quote(logical+autoSuffix), p.outputPath(namePath)).
		SeeAt(target.TypeSpan.Location(), "it is made here")
	if p.Language == syntax.YAML {
		finding.Suggest("Use its name", name.Set(expression("${"+target.key+".metadata.name}")))
	} else if variable := script.NameOf(name, func(v *script.Value) bool { return v == target.value }); variable != "" && name.Slot() == name {
		finding.Suggest("Use its name", []syntax.Edit{script.OriginOf(name).Written().Replace(variable + p.idioms().name)})
	}
}

// autoNamed returns the resource of a kind that has a logical name and no other, unless another may have that for its real one.
func (p *Program) autoNamed(kind, logical string) *Resource {
	if p.logical == nil {
		p.logical, p.namedFreely = map[declaredName]*Resource{}, map[string]bool{}
		for _, r := range p.Resources {
			name := r.Inputs.At("metadata", "name")
			if own, isKnown := r.Name.Str(); isKnown && r.Object != nil && name.Empty() && !r.dead && !r.Patch && !r.Inline {
				p.logical[declaredName{r.kind(), own}] = r
			}
			p.namedFreely[r.kind()] = p.namedFreely[r.kind()] || !name.Known()
		}
	}
	target := p.logical[declaredName{kind, logical}]
	if target == nil || p.namedFreely[kind] || len(p.declaredAs(kind, logical)) > 0 {
		return nil
	}
	return target
}

// checkNamespaceOutput finds the reading of a Namespace's own namespace.
func (p *Program) checkNamespaceOutput(pass *rules.Pass, n *syntax.Node) {
	if n.Kind != syntax.Unknown {
		return
	}
	if target := p.referent(n, namespacePath); target != nil && target.is("", "Namespace") && target.Inputs.At(namespacePath...).Empty() {
		pass.ReportSpan(wrongOutput, n, p.outputPlace(n), "a Namespace has no namespace, so this is empty, and an object with no namespace lands in the default one; use its %s", p.outputPath(namePath)).
			Suggest("Use its name", p.replaceOutput(n, p.spell("namespace"), p.spell("name")))
	}
}

// outputPlace returns where an output is read: in its node's place, or in the argument that carries it there.
func (p *Program) outputPlace(n *syntax.Node) syntax.Span {
	if carrier := p.flowOf(n).carrier; carrier.Source != nil {
		return carrier.FirstLine()
	}
	return placeOf(n)
}

// replaceOutput returns the edit that reads another output in the place of one, if that is spelt out there.
func (p *Program) replaceOutput(n *syntax.Node, old, meant string) []syntax.Edit {
	at := p.outputPlace(n)
	start := strings.LastIndex(at.Text(), old)
	if start <= 0 || old == "" || strings.Trim(at.Text()[start+len(old):], `"'])(}`) != "" && !strings.HasPrefix(at.Text()[start+len(old):], "()") {
		return nil
	}
	// A variable may be named for what it holds.
	if old[0] != '.' && !strings.Contains(strings.ToLower(at.Text()[:start]), "metadata") {
		return nil
	}
	return []syntax.Edit{at.Source.Span(at.Start+start, at.Start+start+len(old)).Replace(meant)}
}

func (p *Program) outputPath(path []string) string { return p.spell(path[0]) + "." + p.spell(path[1]) }
