package pulumi

import (
	"slices"
	"sync"

	"pulumi-k8s-lsp/internal/index"
	"pulumi-k8s-lsp/internal/rules"
	"pulumi-k8s-lsp/internal/syntax"
)

// checkProgramObject checks the resources inside one of the operator's Program objects.
func checkProgramObject(pass *rules.Pass, root *syntax.Node) {
	body := root.Entry("program")
	if body.Get("resources").Empty() || pass.Object.Origin == rules.Patch {
		return
	}
	p := newProgram(syntax.YAML, pass.Catalog, pass.Files, pass.Source.Path)
	p.group, p.project.packages = rules.Operator, !body.Get("packages").Empty()
	p.project.settings = sync.OnceValue(func() *settings { return stackSettings(pass, root) })
	r := &yamlReader{Program: p}
	r.projectName, _ = root.At("metadata", "name").Str()
	r.read(body)
	pass.ReportProblems(r.problems)
	for _, resource := range p.Resources {
		if resource.Object != nil {
			pass.Check(resource.Object)
		}
	}
	p.check(pass)
}

// stackSettings stands in for a Program's stack files. Summaries keep no values, so
// the settings are unknown if a Stack that uses it may set one that matters here.
func stackSettings(pass *rules.Pass, program *syntax.Node) *settings {
	name, _ := program.At("metadata", "name").Str()
	namespace, _ := program.At("metadata", "namespace").Str()
	configures := func(stack index.Mention) bool {
		return !stack.From.Lacks("pulumi:autonaming") || !stack.From.Lacks("kubernetes:enableServerSideApply")
	}
	if x := pass.Index(); x == nil || slices.ContainsFunc(x.Mentions(index.Program, namespace, name, pass.Source.Path), configures) {
		return &settings{stacks: []*syntax.Node{{Kind: syntax.Unknown}}}
	}
	return &settings{}
}
