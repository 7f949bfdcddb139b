package program

import (
	"strings"

	"pulumi-k8s-lsp/internal/rules"
	"pulumi-k8s-lsp/internal/rules/apiserver/metadata"
	"pulumi-k8s-lsp/internal/schema"
	"pulumi-k8s-lsp/internal/syntax"
	"pulumi-k8s-lsp/internal/syntax/script"
)

// autoSuffix stands for the eight hexadecimal digits that Pulumi adds to a logical name.
const autoSuffix = "-1a2b3c4d"

// finish prepares a resolved resource for the checks, and adds it to the program.
func (r *Resource) finish() {
	p := r.Program
	p.Resources = append(p.Resources, r)
	if r.Patch && r.Object != nil && r.Inputs.At("metadata", "name").Empty() && !r.transformed() {
		p.note(r, func(pass *rules.Pass) {
			holder, field := r.Inputs.Get("metadata"), "name"
			if !holder.Present() {
				holder, field = r.Inputs, "metadata"
			}
			pass.Missing(holder, field, "%s needs metadata.name, to say which %s it changes", lastPart(r.Token), r.kind())
		})
	}
	if r.Patch || r.transformed() {
		open(r.Inputs)
	} else if r.adopts() {
		r.Inputs.Mark(syntax.Open)
	}
	if r.Token == configGroupToken || r.Token == oldConfigGroupToken {
		r.addManifests()
	}
}

// open allows for fields that come from elsewhere.
func open(root *syntax.Node) {
	root.Visit(func(n *syntax.Node) {
		switch n.Kind {
		case syntax.Mapping, syntax.List:
			n.Mark(syntax.Open)
		case syntax.Null:
			n.Forget()
		}
	})
}

// adopts reports whether the resource seems to take over an existing object, and to leave its spec alone.
func (r *Resource) adopts() bool {
	return r.Inputs.Get("spec").Absent() && r.Inputs.At("metadata", "name") != nil &&
		(r.Options.Entry("import") != nil || r.Options.Entry("ignoreChanges") != nil && r.mayIgnore("spec"))
}

// doubtWithoutProject makes a warning of a finding that a setting in the missing project file would void.
func (r *Resource) doubtWithoutProject(finding *rules.Finding) {
	if r.Program.Language != YAML && r.Program.project.settings().document == nil {
		finding.As(rules.Warning).Message += " (unless the project's config, which is not in sight, says otherwise)"
	}
}

// transformed reports whether a function in sight may rewrite the resource's inputs.
func (r *Resource) transformed() bool {
	for above, i := r, 0; above != nil && i < maxParents; above, i = r.Program.referent(above.Options.Entry("parent"), nil), i+1 {
		if above.Options.Entry("transformations") != nil || above.Options.Entry("transforms") != nil {
			return true
		}
	}
	return r.Program.transforms || r.Token == oldConfigGroupToken && r.Inputs.Entry("transformations") != nil
}

func (r *Resource) checkName(pass *rules.Pass) {
	name, prefix := r.Inputs.At("metadata", "name"), r.Inputs.At("metadata", "generateName")
	switch {
	case r.Patch:
		if r.serverSideApply() == off {
			r.reportPatchNeedsSSA(pass)
		}
	case !name.Empty():
	case prefix.Filled():
		if r.serverSideApply() == on {
			finding := pass.ReportKey(generateNameUnsupported, prefix,
				"server-side apply needs a name, so Pulumi refuses %s; remove it, and Pulumi adds a random suffix to the logical name", pass.Name(prefix)).
				Suggest("Remove "+pass.Name(prefix), prefix.Dialect().Remove(prefix))
			if provider, _ := r.provider(); provider == nil {
				r.doubtWithoutProject(finding)
			}
		}
	case prefix.Empty():
		r.checkAutoName(pass)
	}
}

func (r *Resource) reportPatchNeedsSSA(pass *rules.Pass) {
	finding := pass.ReportSpan(patchNeedsSSA, nil, r.TypeSpan,
		"%s works only with server-side apply, which its provider has off; set %s to true", lastPart(r.Token), r.Program.spell("enableServerSideApply"))
	if provider, _ := r.provider(); provider != nil {
		if setting := provider.Inputs.Entry("enableServerSideApply"); setting.Present() {
			finding.See(setting, "it is switched off here").Suggest("Switch server-side apply on", setting.Set(true))
		}
	}
}

func (r *Resource) checkAutoName(pass *rules.Pass) {
	logical, known := r.Name.Str()
	if !known || r.Object.Skip {
		return
	}
	group, _ := schema.SplitAPIVersion(r.Object.APIVersion)
	problem := func(name string) string { return metadata.NameProblem(group, r.kind(), name, pass.Release) }
	wrong := problem(logical + autoSuffix)
	if wrong == "" || r.Program.project.setting("pulumi:autonaming") != unset {
		return
	}
	finding := pass.ReportSpan(invalidAutoName, nil, placeOf(r.Name),
		"Pulumi would name this %s %s, but its name %s; set metadata.name, or change the logical name", r.kind(), syntax.Quote(logical+autoSuffix), withoutAdvice(wrong))
	r.doubtWithoutProject(finding)
	name := kebab(logical)
	if problem(name) != "" || r.Repeat || r.Name.Extra != nil && r.Name.Extra.Written.Source != nil {
		return
	}
	holder, entries := r.Inputs.Entry("metadata"), syntax.Pairs{{Key: "name", Value: name}}
	if holder == nil {
		holder, entries = r.Inputs, syntax.Pairs{{Key: "metadata", Value: entries}}
	}
	if holder.Extra == nil || holder.Extra.Written.Source == nil {
		finding.Suggest("Name it "+name, holder.Dialect().Insert(holder, entries))
	}
}

func withoutAdvice(problem string) string {
	problem, advice, _ := strings.Cut(problem, "; ")
	if limit, found := strings.CutPrefix(advice, "the limit is "); found {
		limit, _, _ = strings.Cut(limit, ",")
		return problem + ", over the limit of " + limit
	}
	return problem
}

// kebab turns a name such as webServer into web-server.
func kebab(name string) string {
	var text strings.Builder
	pending, afterUpper := false, false
	for _, c := range name {
		upper := c >= 'A' && c <= 'Z'
		if !upper && (c < 'a' || c > 'z') && (c < '0' || c > '9') {
			pending = true
			continue
		}
		if (pending || upper && !afterUpper) && text.Len() > 0 {
			text.WriteByte('-')
		}
		text.WriteRune(c | 0x20)
		pending, afterUpper = false, upper
	}
	return text.String()
}

type declaredName struct{ kind, name string }

// named returns the resources of a kind that a value names, through an output or by a literal name.
func (p *Program) named(from *Resource, value *syntax.Node, kind string) []*Resource {
	if target := p.referent(value, namePath, []string{"id"}); target != nil && target.kind() == kind {
		return []*Resource{target}
	}
	name, known := value.Str()
	if !known {
		return p.namedAlike(from, value, kind)
	}
	if p.declared == nil {
		p.declared = map[declaredName][]*Resource{}
		for _, r := range p.Resources {
			own, known := r.Inputs.At("metadata", "name").Str()
			if key := (declaredName{r.kind(), own}); known && !r.dead && len(p.declared[key]) < maxReads {
				p.declared[key] = append(p.declared[key], r)
			}
		}
	}
	var found []*Resource
	for _, candidate := range p.declared[declaredName{kind, name}] {
		if mayShareCluster(from, candidate) {
			found = append(found, candidate)
		}
	}
	return found
}

// maxCompared bounds the search for a resource whose name is computed.
const maxCompared = 500

// namedAlike returns the resources of a kind whose name is the same computed value.
func (p *Program) namedAlike(from *Resource, value *syntax.Node, kind string) (found []*Resource) {
	if value.Absent() || len(p.Resources) > maxCompared {
		return nil
	}
	for _, other := range p.Resources {
		if other.kind() == kind && !other.dead && mayShareCluster(from, other) && p.same(value, other.Inputs.At("metadata", "name")) {
			found = append(found, other)
		}
	}
	return found
}

// mayShareCluster is false for resources that are never made together, or have two providers, which may be two clusters.
func mayShareCluster(a, b *Resource) bool {
	own, _ := a.provider()
	theirs, _ := b.provider()
	return (own == nil || theirs == nil || own == theirs) && !b.context.Excludes(a.context)
}

// same reports whether two values are certainly equal: both absent, one text, or one output.
func (p *Program) same(a, b *syntax.Node) bool {
	if a.Absent() || b.Absent() || a.Known() || b.Known() {
		return a.Absent() && b.Absent() || a.Scalar() && b.Equals(a.Text)
	}
	if x, y := script.OriginOf(a), script.OriginOf(b); x != nil && y != nil && x.Value.Identity() == y.Value.Identity() {
		return true
	}
	if x, y := expansionOf(a), expansionOf(b); x != nil && y != nil && x.entry.Kind == syntax.String && x.entry.Text == y.entry.Text {
		return true
	}
	target := p.referent(a, namePath, []string{"id"})
	return target != nil && target == p.referent(b, namePath, []string{"id"})
}
