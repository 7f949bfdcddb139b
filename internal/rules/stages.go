package rules

import (
	"slices"
	"strings"

	"pulumi-k8s-lsp/internal/schema"
	"pulumi-k8s-lsp/internal/syntax"
)

// check takes an object through every stage. Only a listed object is counted and indexed.
func (p *Pass) check(object *Object, listed bool) {
	outer := p.Object
	p.Object = object
	defer func() { p.Object = outer }()

	if object.Origin == Tool {
		p.checkStructure(object.Schema.Type(), nil)
		p.Count()
		return
	}
	// An unchanged object has been checked already, but World.Checked needs it as the checks leave it.
	isJudged := object.Unchanged && p.world.Checked == nil
	if isJudged && object.Kind == "CustomResourceDefinition" {
		// It is large, and no other object refers to it.
		return
	}
	if object.Unchanged {
		object.Root = object.Root.Clone()
	}
	object.Schema = p.SchemaOf(TypeName{object.APIVersion, object.Kind})
	p.maskSecret()
	for _, prepare := range p.registry.prepare {
		prepare(p)
	}
	if object.Skip {
		return
	}
	checkable := !isJudged && p.registry.structure.Kind(p)
	if object.Skip {
		return
	}
	if p.world.Checked != nil {
		p.world.Checked(object)
	}
	group, _ := schema.SplitAPIVersion(object.APIVersion)
	isCRD := object.Kind == "CustomResourceDefinition" && object.APIVersion == "apiextensions.k8s.io/v1"
	if isCRD && listed && !p.world.InTarget && object.Origin != Patch {
		p.outcome.Definitions = append(p.outcome.Definitions, schema.ReadCRD(object.Root, p.Source.Path)...)
	}
	p.objectStart = len(p.findings)
	var root *schema.Type
	if checkable && object.Schema != nil {
		root = object.Schema.Type()
	}
	if root != nil {
		p.checkAgainst(root, group)
	} else if checkable && object.Kind != "" && object.APIVersion != "" {
		for _, check := range p.registry.schemaless {
			check(p)
		}
	}
	if isFinal := p.world.InTarget || p.world.Inclusion.Role != Built; isFinal && object.Origin != Patch && object.Schema != nil {
		for _, check := range p.registry.admit {
			check(p)
		}
	}
	if !listed {
		return
	}
	p.outcome.Objects++
	if checkable && root == nil {
		p.outcome.Unchecked = append(p.outcome.Unchecked, TypeName{strings.Clone(object.APIVersion), strings.Clone(object.Kind)})
	}
	for _, summary := range object.Summaries() {
		summary.Built = p.world.Inclusion.Role == Built
		p.Declare(summary)
	}
}

// scratch is memory that is reused from one object to the next.
type scratch struct {
	mappings []Typed
	// checks caches Registry.checksOn.
	checks map[*schema.Type][]Check
}

func (p *Pass) checkAgainst(root *schema.Type, group string) {
	object := p.Object
	start := len(p.findings)
	scratch := p.registry.scratches.Get().(*scratch)
	mappings := p.checkStructure(root, scratch.mappings[:0])
	defer func() {
		clear(mappings)
		scratch.mappings = mappings
		p.registry.scratches.Put(scratch)
	}()
	structural := len(p.findings)

	type delayed struct {
		run  func(*Pass, *syntax.Node)
		node *syntax.Node
	}
	late := make([]delayed, 0, 8)
	for _, at := range mappings {
		if object.Schema.Custom || at.Dropped || at.Type.Name == "" {
			continue
		}
		checks, cached := scratch.checks[at.Type]
		if !cached {
			checks = p.registry.checksOn(at.Type.Name)
			scratch.checks[at.Type] = checks
		}
		for _, check := range checks {
			switch {
			case !at.Node.Present():
			case check.Late:
				late = append(late, delayed{check.Run, at.Node})
			default:
				check.Run(p, at.Node)
			}
		}
	}
	for _, check := range slices.Backward(late) {
		check.run(p, check.node)
	}
	for _, check := range p.registry.onAny {
		check.Run(p, object.Root)
	}
	p.citeSchema(p.findings[start:], root)
	for _, check := range p.registry.onKind[groupKind{group, object.Kind}] {
		check.Run(p, object.Root)
	}
	p.applyTolerance(p.findings[start:structural], p.findings[structural:])
}
