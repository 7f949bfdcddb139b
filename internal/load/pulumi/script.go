package pulumi

import (
	"slices"
	"strings"

	"pulumi-k8s-lsp/internal/load"
	"pulumi-k8s-lsp/internal/rules"
	"pulumi-k8s-lsp/internal/syntax"
	"pulumi-k8s-lsp/internal/syntax/script"
)

// How many modules a file may run by itself, beyond those that it imports. Its project's target runs them all.
const (
	importsAlone     = 32
	importsInProject = 4
)

// readScript handles a source file that makes resources which have rules.
func readScript(input *load.Input) *rules.Unit {
	source := input.Source
	language, isScript := scriptLanguage(source.Path, input.Language)
	inProject := input.Inclusion.Role == rules.Part
	if !isScript || isGenerated(source.Text) || !inProject && !sdks[language].mayUsePulumi(source) {
		return nil
	}
	pkg, file := packageWith(input.Files, language, source)
	if file.Problem != nil {
		return &rules.Unit{Problems: []syntax.Problem{*file.Problem}}
	}
	h := newHost(newProgram(language, input.Catalog, input.Files, source.Path))
	machine := script.NewMachine(h, pkg, file)
	if h.isPart = inProject; inProject {
		machine.RunAlone(importsInProject)
	} else {
		machine.RunAlone(importsAlone)
	}
	if len(h.args) == 0 && !slices.ContainsFunc(h.made, func(c *construction) bool { return !c.foreign && c.hasRules() }) {
		return nil
	}
	h.build(machine, file.Source)
	return h.unit(problemsOf(machine))
}

func (r *Resource) hasRules() bool {
	return isKubernetes(r.Token) || isGKECluster(r.Token) || isUnread(r.Token)
}

func problemsOf(machine *script.Machine) []syntax.Problem {
	if problem := machine.Problem(); problem != nil {
		return []syntax.Problem{*problem}
	}
	return nil
}

// scriptLanguage returns the language of a file, and whether it is one that runs.
func scriptLanguage(file, languageID string) (syntax.Language, bool) {
	language := syntax.LanguageOf(file, languageID)
	return language, language != syntax.YAML && !strings.HasSuffix(file, ".d.ts")
}
