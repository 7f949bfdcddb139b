package pulumi

import (
	"slices"
	"strings"

	"pulumi-k8s-lsp/internal/rules"
	"pulumi-k8s-lsp/internal/syntax"
	"pulumi-k8s-lsp/internal/syntax/interpolation"
	"pulumi-k8s-lsp/internal/syntax/script"
	"pulumi-k8s-lsp/internal/syntax/yaml"
)

// addManifests adds the plain manifests that a ConfigGroup holds.
func (r *Resource) addManifests() {
	var roots []*syntax.Node
	collect := func(root *syntax.Node) { roots = append(roots, root) }
	parse := func(text *syntax.Node) { roots = append(roots, r.parseInline(text)...) }
	eachItem(r.Inputs, collect, "objs")
	each(r.Inputs, parse, "yaml")
	eachItem(r.Inputs, parse, "yaml")
	if r.Token == oldConfigGroupToken {
		each(r.Inputs, collect, "objs")
	}
	repeat := r.Repeat
	for _, object := range rules.Manifests(rules.Manifest, roots...) {
		inline := &Resource{
			Program: r.Program, Token: tokenOf(object.APIVersion, object.Kind), TypeSpan: object.Heading(),
			Inputs: object.Root, Options: &syntax.Node{}, Object: object,
			Inline: true, Repeat: repeat, foreign: r.foreign, dead: r.dead, context: r.context,
		}
		if r.transformed() {
			openAll(object.Root)
		}
		object.Root.Parent, object.Group, object.Deployer = nil, r.Program.group, inline
		r.Program.Resources = append(r.Program.Resources, inline)
		// The manifests count in the group's place.
		r.Repeat = true
	}
}

// parseInline reads a string of manifests. Whatever is interpolated into it is unknown.
func (r *Resource) parseInline(n *syntax.Node) []*syntax.Node {
	text, masked := draftOf(n)
	if text == nil || !r.Program.mayParse(len(masked)) {
		return nil
	}
	source := syntax.Embed(text, yaml.Dialect{})
	source.Text = masked
	result := yaml.Parse(source, yaml.Options{RootKeys: rules.ManifestOptions.RootKeys})
	if !strings.Contains(masked, script.HoleMark) {
		r.Program.note(r, func(pass *rules.Pass) { pass.ReportProblems(result.Problems) })
		return result.Roots
	}
	if len(result.Problems) > 0 {
		return nil
	}
	// A hole that starts its line may stand for whole entries.
	entries := slices.ContainsFunc(slices.Collect(strings.Lines(masked)), func(line string) bool {
		return strings.HasPrefix(strings.TrimLeft(line, " -"), script.HoleMark)
	})
	for _, root := range result.Roots {
		if root.Visit(forgetHoles); entries {
			openAll(root)
		}
	}
	return result.Roots
}

// maxInlineText bounds the inline manifests of one file, however often a string is reused.
const maxInlineText = syntax.MaxFileSize

func (p *Program) mayParse(size int) bool {
	p.inlineText += size
	return p.inlineText <= maxInlineText
}

func forgetHoles(n *syntax.Node) {
	if strings.Contains(n.Text, script.HoleMark) {
		n.Forget()
	}
	count := len(n.Items)
	if n.Items = slices.DeleteFunc(n.Items, func(item *syntax.Node) bool { return strings.Contains(item.Key, script.HoleMark) }); len(n.Items) < count {
		n.Mark(syntax.Open)
	}
}

// draftOf returns a string as it is written, and its text with the holes masked. The string is nil if there is none.
func draftOf(n *syntax.Node) (*syntax.Node, string) {
	if origin := script.OriginOf(n); origin != nil && origin.Core().Draft() != nil {
		draft := origin.Core().Draft()
		return &syntax.Node{Text: draft.Written, Span: origin.Core().Span}, draft.Masked
	}
	origin := expansionOf(n)
	if origin == nil || origin.literal == nil || origin.literal.Kind != syntax.String {
		if text, known := n.Str(); known {
			return n, text
		}
		return nil, ""
	}
	parts, err := interpolation.Parse(origin.literal.Text)
	if err != nil {
		return nil, ""
	}
	masked := []byte(origin.literal.Text)
	for _, part := range parts {
		if part.Path != nil {
			copy(masked[part.Start:], script.HoleMark+strings.Repeat("_", part.End-part.Start-len(script.HoleMark)))
		}
	}
	return origin.literal, string(masked)
}
