package helm

import (
	"cmp"
	"fmt"
	"path"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/Masterminds/semver/v3"

	"pulumi-k8s-lsp/internal/load"
	"pulumi-k8s-lsp/internal/rules"
	"pulumi-k8s-lsp/internal/syntax"
	"pulumi-k8s-lsp/internal/syntax/placeholder"
	"pulumi-k8s-lsp/internal/syntax/yaml"
)

// readMetadata handles a Chart.yaml.
func readMetadata(input *load.Input) *rules.Unit {
	source := input.Source
	if path.Base(source.Path) != chartFile {
		return nil
	}
	read := yaml.Parse(source, yaml.Options{})
	// It may be the template of a tool that makes charts.
	if slices.ContainsFunc(read.Problems, func(problem syntax.Problem) bool { return problem.Fault == syntax.Template }) {
		return &rules.Unit{}
	}
	source.Dialect = yaml.DialectOf(source.Text)
	problems := slices.DeleteFunc(read.Problems, func(problem syntax.Problem) bool { return problem.Fault != syntax.Malformed })
	return &rules.Unit{Problems: problems, Check: func(p *rules.Pass) {
		root := &syntax.Node{Kind: syntax.Mapping, Span: source.Span(0, 0)}
		if len(read.Roots) > 0 {
			root = read.Roots[0]
		}
		if len(problems) == 0 {
			for _, found := range metadataProblems(root) {
				found.reportOn(p)
			}
		}
	}}
}

var aliasForm = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^[a-zA-Z0-9_-]+$`)
})

// metadataProblems returns what Helm refuses in a Chart.yaml. A value that a release script fills in is skipped.
func metadataProblems(root *syntax.Node) (problems []problem) {
	if root == nil {
		return nil
	}
	report := func(at syntax.Span, format string, args ...any) {
		problems = append(problems, problem{rule: invalidChart, severity: rules.Error, at: at, message: fmt.Sprintf(format, args...)})
	}
	if root.Kind != syntax.Mapping {
		report(root.Heading(), "a Chart.yaml is a mapping, not %s", root.Kind)
		return problems
	}
	var missing []string
	for _, key := range [...]string{"name", "version"} {
		if rules.EntryInAnyCase(root, key).Empty() {
			missing = append(missing, key)
		}
	}
	if len(missing) > 0 {
		report(root.Heading(), "a chart needs a %s", strings.Join(missing, " and a "))
	}
	if version := root.Get("version"); version.Scalar() && version.Text != "" && !placeholder.In(version.Text) {
		if _, err := semver.NewVersion(version.Text); err != nil {
			report(version.Mention(), "%s is no semantic version, such as 1.2.3", version.Show())
		}
	}
	if name := root.Get("name"); strings.Contains(textOf(name), "/") {
		report(name.Mention(), "a chart's name cannot hold a slash")
	}
	if kind := root.Get("type"); kind.Filled() && !kind.Equals("application") && !kind.Equals("library") {
		report(kind.Mention(), `a chart's type is "application" or "library"`)
	}
	for key, kind := range map[string]syntax.Kind{"dependencies": syntax.List, "maintainers": syntax.List, "keywords": syntax.List, "sources": syntax.List, "annotations": syntax.Mapping} {
		if entry := root.Get(key); entry.Present() && entry.Kind != kind {
			report(entry.Heading(), "%s must be %s", key, kind)
		}
	}
	seen := map[string]bool{}
	for _, requirement := range root.Get("dependencies").Elements() {
		alias := requirement.Get("alias")
		name := cmp.Or(textOf(alias), textOf(requirement.Get("name")))
		switch {
		case requirement.Kind != syntax.Mapping:
			report(requirement.Mention(), "a dependency is a mapping with a name, a version and a repository")
		case alias.Filled() && !aliasForm().MatchString(alias.Text):
			report(alias.Mention(), `an alias holds only letters, digits, "-" and "_"`)
		case seen[name]:
			report(requirement.Heading(), "two dependencies are called %s; give one an alias", syntax.Quote(name))
		}
		seen[name] = true
	}
	return problems
}
