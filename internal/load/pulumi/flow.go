package pulumi

import (
	"slices"

	"pulumi-k8s-lsp/internal/syntax"
	"pulumi-k8s-lsp/internal/syntax/script"
)

// flow says where a value comes from, as far as Pulumi tracks that. It is immutable once made.
type flow struct {
	// secret marks a value that is built from a secret.
	secret bool
	// reads are the outputs that it is built from; exact means that it is the only one, unchanged.
	reads []output
	exact bool
	// carrier is the argument or reference that brings it, if that is not the value's own place.
	carrier syntax.Span
}

// output is a value that a resource gives. With no path it is the resource itself.
type output struct {
	resource *Resource
	path     []string
	// revealed marks one that has been through unsecret.
	revealed bool
}

// maxReads bounds how many outputs a flow remembers, and maxOutputPath how deep into one.
const (
	maxReads      = 16
	maxOutputPath = 12
)

// join returns the flow of a value that is built from both. Either may be nil.
func (f *flow) join(other *flow) *flow {
	if f == nil && other == nil {
		return nil
	}
	joined := &flow{}
	for _, part := range []*flow{f, other} {
		if part == nil {
			continue
		}
		if joined.carrier.Source == nil || part.secret && !joined.secret {
			joined.carrier = part.carrier
		}
		joined.secret = joined.secret || part.secret
		joined.reads = append(joined.reads, part.reads[:min(len(part.reads), maxReads-len(joined.reads))]...)
	}
	return joined
}

// member returns the flow of a part of the value.
func (f *flow) member(key string) *flow {
	if f == nil || !f.exact {
		return f
	}
	part, read := *f, f.reads[0]
	if part.exact = len(read.path) < maxOutputPath; part.exact {
		read.path = append(slices.Clip(read.path), key)
	}
	part.reads = []output{read}
	return &part
}

// reveal returns the flow of the value after unsecret.
func (f *flow) reveal() *flow {
	if f == nil {
		return nil
	}
	revealed := &flow{reads: slices.Clone(f.reads), exact: f.exact}
	for i := range revealed.reads {
		revealed.reads[i].revealed = true
	}
	return revealed
}

// flowOf returns the flow of a node itself, not of what is below it, or nil.
func (p *Program) flowOf(n *syntax.Node) *flow {
	if origin := script.OriginOf(n); origin != nil {
		return p.valueFlow(origin.Value, 0)
	}
	if origin := expansionOf(n); origin != nil {
		return origin.flow
	}
	return nil
}

// referent returns the resource whose output a node is exactly, if the output is one of paths.
func (p *Program) referent(n *syntax.Node, paths ...[]string) *Resource {
	f := p.flowOf(n)
	if f == nil || !f.exact || !slices.ContainsFunc(paths, func(path []string) bool { return slices.Equal(path, f.reads[0].path) }) {
		return nil
	}
	return f.reads[0].resource
}

// The tags that the host puts on values, besides a *Resource.
type (
	secretTag struct{}
	// revealTag is on the result of unsecret.
	revealTag struct{}
	configTag struct{}
	// stackTag is on a reference to another stack.
	stackTag struct{}
	// argsTag is on an Args object. It names the built-in type, if it is one.
	argsTag string
	// optionsTag is on options that are no plain mapping.
	optionsTag struct{}
)

func (p *Program) valueFlow(v *script.Value, depth int) *flow {
	if v.Kind != script.Unknown && v.Kind != script.Deferred && v.Kind != script.Instance || depth > syntax.MaxDepth {
		return nil
	}
	if f, known := p.flows[v]; known {
		return f
	}
	p.flows[v] = nil
	var f *flow
	switch resource, isResource := v.Tag.(*Resource); {
	case isResource:
		f = &flow{reads: []output{{resource: resource}}, exact: true}
	case v.From != nil && v.Text != "":
		f = p.valueFlow(v.From, depth+1).member(p.apiName(v.Text))
	case v.From != nil:
		if f = p.valueFlow(v.From, depth+1); f != nil && v.Carried && f.carrier.Source == nil {
			carried := *f
			carried.carrier, f = v.Span, &carried
		}
	case v.Kind == script.Deferred:
		f = p.valueFlow(v.Inner, depth+1)
		for _, source := range v.Sources {
			f = f.join(p.deepFlow(source, depth+1))
		}
	}
	if v.Tag == (secretTag{}) {
		f = f.join(&flow{secret: true})
	} else if isRevealed(v) {
		f = f.reveal()
	}
	p.flows[v] = f
	return f
}

// isRevealed reports whether a value is the result of unsecret, or a member of one.
func isRevealed(v *script.Value) bool {
	for range maxOutputPath {
		if v.Tag == (revealTag{}) {
			return true
		}
		if v.Kind != script.Deferred || len(v.Sources) != 1 || v.Sources[0].Kind != script.Deferred || v.Inner.From != v.Sources[0].Inner.Identity() {
			break
		}
		v = v.Sources[0]
	}
	return false
}

// deepFlow is the flow of a value that waits for all that is inside v.
func (p *Program) deepFlow(v *script.Value, depth int) *flow {
	if v.Kind != script.Object && v.Kind != script.List && v.Kind != script.Choice {
		f := p.valueFlow(v, depth)
		if v.Kind == script.Deferred && !isRevealed(v) && depth <= syntax.MaxDepth {
			return f.join(p.deepFlow(v.Inner, depth+1))
		}
		return f
	}
	f, known := p.flows[v]
	if known || depth > syntax.MaxDepth {
		return f
	}
	p.flows[v] = nil
	for _, entry := range v.Entries {
		f = f.join(p.deepFlow(entry.Value, depth+1))
	}
	for _, alternative := range v.Alternatives {
		f = f.join(p.deepFlow(alternative, depth+1))
	}
	p.flows[v] = f
	return f
}
