// Package terraform reads the helm_release resources of Terraform modules, and nothing else of them.
//
// It runs nothing: variables, data sources, other resources and most functions are unknown.
package terraform

import (
	"fmt"
	"path"
	"regexp"
	"strconv"
	"strings"
	"sync"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"pulumi-k8s-lsp/internal/files"
	"pulumi-k8s-lsp/internal/load"
	"pulumi-k8s-lsp/internal/load/install"
	"pulumi-k8s-lsp/internal/rules"
	"pulumi-k8s-lsp/internal/syntax"
)

// Loader reads Terraform files.
type Loader struct{ load.Declining }

const releaseType = "helm_release"

// objectResource matches the start of a resource that makes Kubernetes objects itself.
var objectResource = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`resource\s+"(kubernetes|kubectl)_`) })

// Read handles every Terraform file, so that no other loader takes it for YAML.
func (Loader) Read(input *load.Input) *rules.Unit {
	name, text := input.Source.Path, input.Source.Text
	if syntax.LanguageOf(name, input.Language) != syntax.Terraform {
		return nil
	}
	unit := &rules.Unit{}
	skip := func(reason string) { unit.Unread = append(unit.Unread, rules.Unread{Path: name, Reason: reason}) }
	if objectResource().MatchString(text) {
		skip("Terraform is read only for its " + releaseType + " resources")
	}
	if !strings.Contains(text, `"`+releaseType+`"`) {
		return unit
	}
	own := parse(name, text)
	if own.failure != "" {
		skip(own.failure)
		return unit
	}
	m := &module{workspace: input.Files, folder: path.Dir(name), own: own, stepsLeft: maxSteps}
	for _, block := range own.body.Blocks {
		if block.Type == "resource" && len(block.Labels) == 2 && block.Labels[0] == releaseType {
			unit.Installs = append(unit.Installs, m.release(block))
		}
	}
	if m.stepsLeft < 0 {
		unit.Problems = []syntax.Problem{{Fault: syntax.LimitExceeded, Span: own.source.Span(0, 0), Message: "its locals expand beyond the limit of a million values"}}
		unit.Installs = nil
	}
	unit.Others = len(unit.Installs)
	unit.Check = func(p *rules.Pass) {
		for _, found := range unit.Installs {
			for _, layer := range found.Layers {
				maskSensitive(p, layer)
			}
			install.CheckArguments(p, found)
		}
	}
	return unit
}

func maskSensitive(p *rules.Pass, layer *syntax.Node) {
	layer.Visit(func(n *syntax.Node) {
		if n.Is(syntax.Sensitive) {
			// Mask passes over a value that has the mark already.
			p.Mask(&syntax.Node{Span: n.Span})
		}
	})
}

// file is a parsed Terraform file. It is shared, and must not be changed.
type file struct {
	source *syntax.Source
	body   *hclsyntax.Body
	// failure says why it has no body.
	failure string
}

func parse(name, text string) *file {
	f := &file{source: &syntax.Source{Path: name, Text: text, Dialect: dialect{}}}
	if isTooDeep(text) {
		f.failure = "it nests too deeply"
		return f
	}
	parsed, mistakes := hclsyntax.ParseConfig([]byte(text), name, hcl.InitialPos)
	if mistakes.HasErrors() {
		if f.failure = "it has a mistake of syntax"; mistakes[0].Subject != nil {
			f.failure += fmt.Sprintf(" on line %d (%s)", mistakes[0].Subject.Start.Line, mistakes[0].Summary)
		}
		return f
	}
	f.body, _ = parsed.Body.(*hclsyntax.Body)
	return f
}

// isTooDeep guards the parser, which has no limit to its recursion. It counts the operators that nest without brackets too.
func isTooDeep(text string) bool {
	const maxOperators = 50_000
	depth, operators := 0, 0
	for _, c := range []byte(text) {
		switch c {
		case '(', '[', '{':
			depth++
		case ')', ']', '}':
			depth = max(depth-1, 0)
		case '!', '-', '?', '%', '*':
			operators++
		}
		if depth > syntax.MaxDepth || operators > maxOperators {
			return true
		}
	}
	return false
}

func (f *file) span(at hcl.Range) syntax.Span {
	end := min(at.End.Byte, len(f.source.Text))
	return f.source.Span(min(at.Start.Byte, end), end)
}

var filesWithLocals files.Memo[string, *file]

func readLocals(workspace files.Reader, name string) *file {
	text, _ := workspace.Read(name)
	if !strings.Contains(text, "locals") || len(text) > syntax.MaxFileSize {
		return &file{}
	}
	return parse(name, text)
}

// dialect writes scalars.
type dialect struct{ syntax.ReadOnly }

func (dialect) Render(value any) string {
	switch value := value.(type) {
	case string:
		return strings.NewReplacer("${", "$${", "%{", "%%{").Replace(strconv.Quote(value))
	case bool, int, int64:
		return fmt.Sprint(value)
	}
	return ""
}
