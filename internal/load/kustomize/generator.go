package kustomize

import (
	"slices"
	"strings"

	"pulumi-k8s-lsp/internal/index"
	"pulumi-k8s-lsp/internal/rules"
	"pulumi-k8s-lsp/internal/rules/apiserver/expect"
	"pulumi-k8s-lsp/internal/syntax"
)

// checkGenerator checks the sources of a ConfigMap or Secret, and adds that object to the index.
func checkGenerator(p *rules.Pass, generator *syntax.Node, made index.Type) {
	expect.Required(p, generator, "name")
	before := len(p.Findings())
	data := &syntax.Node{Kind: syntax.Mapping}
	for _, literal := range generator.Get("literals").Elements() {
		if key, _, found := strings.Cut(literal.Text, "="); found {
			data.Add(keyIn(literal, key))
		} else if literal.Filled() {
			p.Report(rules.InvalidValue, literal, `a literal must have the form "key=value"`)
		}
	}
	for _, file := range generator.Get("files").Elements() {
		key, name := splitFileSource(file.Text)
		data.Add(keyIn(file, key))
		checkPath(p, file, name)
	}
	for _, file := range envFiles(generator) {
		data.Mark(syntax.Open)
		checkPath(p, file, textOf(file))
	}
	for _, finding := range p.Findings()[before:] {
		// The sources of secrets are often kept out of the repository.
		if finding.Rule == missingFile && (made == index.Secret || strings.Contains(finding.Field, ".env")) {
			finding.As(rules.Warning)
		}
	}
	if behavior := generator.Get("behavior"); !behavior.Absent() && !behavior.Equals("create") || !generator.Settled() {
		data.Mark(syntax.Open)
	}
	declare(p, generator, made, data)
}

func envFiles(generator *syntax.Node) []*syntax.Node {
	all := slices.Clone(generator.Get("envs").Elements())
	if single := generator.Get("env"); single.Present() {
		all = append(all, single)
	}
	return all
}

// keyIn returns an entry with an unknown value, whose key stands in a source's text.
func keyIn(source *syntax.Node, key string) *syntax.Node {
	at := source.Span.FirstLine()
	if i := strings.Index(at.Text(), key); i >= 0 {
		at = at.Source.Span(at.Start+i, at.Start+i+len(key))
	}
	return &syntax.Node{Key: key, KeySpan: at, Span: at}
}

// declare adds a generated object to the index, so that its name and keys can be completed and found.
func declare(p *rules.Pass, generator *syntax.Node, made index.Type, data *syntax.Node) {
	name := generator.Get("name")
	if !name.Filled() {
		return
	}
	metadata := &syntax.Node{Kind: syntax.Mapping, Key: "metadata"}
	metadata.Add(name.Clone())
	root := &syntax.Node{Kind: syntax.Mapping, Span: generator.Span}
	data.Key = "data"
	root.Add(metadata)
	root.Add(data)
	summary := index.Summarize(root, made.Group, made.Kind)
	summary.Conditional, summary.Built = true, true
	p.Declare(summary)
}

// secretsIn returns all of a kustomization's secret generators but what is known to be harmless.
func secretsIn(root *syntax.Node) (secrets []*syntax.Node) {
	generators := root.Entry("secretGenerator")
	for _, generator := range append(slices.Clone(generators.Elements()), generators) {
		for _, entry := range generator.Entries() {
			if !slices.Contains([]string{"name", "namespace", "behavior", "type", "files", "envs", "env", "options"}, entry.Key) {
				secrets = append(secrets, entry)
			}
		}
	}
	return secrets
}
