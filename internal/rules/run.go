package rules

import (
	"context"
	"slices"
	"sync"

	"pulumi-k8s-lsp/internal/files"
	"pulumi-k8s-lsp/internal/index"
	"pulumi-k8s-lsp/internal/schema"
	"pulumi-k8s-lsp/internal/syntax"
)

// World is what a pass may know beyond its own text.
type World struct {
	Schemas   Resolver
	Files     files.Reader
	Inclusion Inclusion
	InTarget  bool
	// Index is nil on the first pass over a file.
	Index *index.Index
	// Former, which may be nil, returns an object as it was at an earlier revision, or nil.
	Former func(*Object) *syntax.Node
	// Checked, which may be nil, is called with each object that is meant for a cluster, once it is prepared.
	Checked func(*Object)
}

// Outcome is the result of a pass. It holds no tree.
type Outcome struct {
	Findings  []*Finding
	Summaries []*index.Object
	// Definitions are the kinds that the text's CRDs define.
	Definitions []*schema.Kind
	// Masked lists the values that must not be shown.
	Masked []syntax.Location
	// Objects counts the objects; Unchecked names the kind of each that has no schema.
	Objects   int
	Unchecked []TypeName
	// HasInstalls means that the unit installs a chart.
	HasInstalls bool
	// UsesIndex means that a check asked for the index.
	UsesIndex bool
	// NeedsIndexIf has the tests passed to IndexIf. If one comes to hold, the text is checked again.
	NeedsIndexIf []func(*index.Index) bool
	// Lookups are the kinds whose schema the workspace decides.
	Lookups []Lookup
}

var passes = sync.Pool{New: func() any { return new(Pass) }}

// Run checks what a loader found in source.
func (r *Registry) Run(ctx context.Context, world World, source *syntax.Source, unit *Unit) Outcome {
	p := passes.Get().(*Pass)
	defer func() {
		*p = Pass{}
		passes.Put(p)
	}()
	*p = Pass{
		Release: world.Schemas.Catalog.Release(), Catalog: world.Schemas.Catalog, Files: world.Files,
		Source: source, registry: r, world: world,
	}
	p.outcome.Objects, p.outcome.Unchecked = unit.Others+len(unit.Unchecked), slices.Clip(unit.Unchecked)
	p.outcome.HasInstalls = len(unit.Installs) > 0
	p.ReportProblems(unit.Problems)
	for _, node := range unit.Sensitive {
		p.Mask(node)
	}
	for _, object := range unit.Objects {
		if ctx.Err() == nil {
			p.check(object, true)
		}
	}
	if unit.Check != nil && ctx.Err() == nil {
		unit.Check(p)
	}
	p.outcome.Findings = dedupe(explainPasted(p.findings))
	return p.outcome
}

// Check runs every check on an object that lies within the text being checked,
// such as an inline patch. The object is neither counted nor indexed.
func (p *Pass) Check(object *Object) { p.check(object, false) }

// CheckPart checks only the structure of a value of a built-in type whose enclosing object is not known.
// The name stands for the object's kind in messages.
func (p *Pass) CheckPart(root *syntax.Node, t *schema.Type, name string) {
	outer := p.Object
	defer func() { p.Object = outer }()
	p.Object = &Object{Root: root, Kind: name, Origin: Resource, Schema: &schema.Kind{Kind: name}}
	w := walk{pass: p}
	w.visit(Typed{Node: root, Type: t, Decoded: true}, nil)
	p.registry.structure.Mappings(p, w.mappings)
}
