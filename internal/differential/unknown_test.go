package differential_test

import (
	"math/rand/v2"
	"slices"
	"testing"
	"testing/fstest"

	"pulumi-k8s-lsp/internal/differential"
	"pulumi-k8s-lsp/internal/engine"
	"pulumi-k8s-lsp/internal/files"
	"pulumi-k8s-lsp/internal/markertest"
	"pulumi-k8s-lsp/internal/rules"
	"pulumi-k8s-lsp/internal/schema"
	"pulumi-k8s-lsp/internal/syntax"
	"pulumi-k8s-lsp/internal/syntax/yaml"
)

// disguises are the ways in which a template or a program hides a value from the rules.
var disguises = map[string]func(*syntax.Node){
	"unknown": (*syntax.Node).Forget,
	"out of sight": func(node *syntax.Node) {
		node.Parent.Items = slices.DeleteFunc(node.Parent.Items, func(item *syntax.Node) bool { return item == node })
		node.Parent.Mark(syntax.Open)
	},
	"conditional": func(node *syntax.Node) {
		alternative := node.Clone()
		node.Kind, node.Text, node.Items = syntax.Choice, "", nil
		node.Add(alternative)
	},
}

func TestHidingAValueBringsNoFinding(t *testing.T) {
	for _, seed := range readSeeds(t, markertest.DefaultRelease) {
		source, original := parse(seed)
		known := map[*rules.Rule]bool{}
		for _, finding := range judge(t, source, original.Clone()) {
			known[finding.Rule] = true
		}
		for i := 1; i < len(nodesOf(original)); i++ {
			for name, disguise := range disguises {
				root := original.Clone()
				node := nodesOf(root)[i]
				path := node.PathFrom(root)
				disguise(node)
				for _, finding := range judge(t, source, root) {
					if !known[finding.Rule] {
						t.Errorf("%s, with %s %s: %s: %s", seed.Origin, path, name, finding.Rule.ID, finding.Message)
					}
				}
			}
		}
	}
}

// A merged or generated object has values that stand in no file.
func TestFindingsOnPartlyWrittenObjectsHaveAPlace(t *testing.T) {
	mutator, err := differential.NewMutator(readSeeds(t, markertest.DefaultRelease), nil)
	check(t, err)
	count := 0
	for i := range uint64(2000) {
		random := rand.New(rand.NewPCG(2, i))
		mutant := mutator.Mutate(random)
		source, root := parse(mutant)
		for _, node := range nodesOf(root) {
			if random.IntN(3) == 0 {
				node.Span, node.KeySpan = syntax.Span{}, syntax.Span{}
			}
		}
		for _, finding := range judge(t, source, root) {
			if count++; finding.Location.Path != source.Path {
				t.Errorf("%s, %q: %s has no place", mutant.Origin, mutant.Changes, finding.Rule.ID)
			}
		}
	}
	if count == 0 {
		t.Error("no mutant got a finding")
	}
}

func parse(mutant differential.Mutant) (*syntax.Source, *syntax.Node) {
	text := mutant.JSON()
	source := &syntax.Source{Path: "/mutant.json", Text: text, Dialect: yaml.DialectOf(text)}
	return source, yaml.Parse(source, rules.ManifestOptions).Roots[0]
}

func nodesOf(root *syntax.Node) (all []*syntax.Node) {
	root.Visit(func(node *syntax.Node) { all = append(all, node) })
	return all
}

func judge(t *testing.T, source *syntax.Source, root *syntax.Node) []*rules.Finding {
	world := rules.World{Schemas: rules.Resolver{Catalog: schema.Bundled(markertest.DefaultRelease)}, Files: files.NewReader(files.FromFS(fstest.MapFS{}), nil)}
	return engine.Registry().Run(t.Context(), world, source, &rules.Unit{Objects: rules.Manifests(rules.Manifest, root)}).Findings
}
