package admission

import (
	"slices"
	"strings"

	"github.com/google/cel-go/cel"
	plugincel "k8s.io/apiserver/pkg/admission/plugin/cel"
	"k8s.io/apiserver/pkg/cel/environment"

	"pulumi-k8s-lsp/internal/rules"
	"pulumi-k8s-lsp/internal/rules/apiserver/expect"
	"pulumi-k8s-lsp/internal/rules/apiserver/expression"
	"pulumi-k8s-lsp/internal/syntax"
)

// plainCompilers serve the expressions that have no variables.
var plainCompilers expression.PerRelease[plugincel.Compiler]

// scope is what an expression may refer to.
type scope struct {
	offers plugincel.OptionalVariableDeclarations
	// variables is nil if the policy declares none.
	variables *plugincel.CompositedCompiler
	// unsure means that there are variables of unknown name or type.
	unsure bool
}

// source is an expression as the server's compiler takes it.
type source struct {
	name, text string
	results    []*cel.Type
}

func (s source) GetName() string          { return s.name }
func (s source) GetExpression() string    { return s.text }
func (s source) ReturnTypes() []*cel.Type { return s.results }

var reservedWords = []string{
	"as", "break", "const", "continue", "else", "false", "for", "function", "if", "import", "in", "let", "loop",
	"namespace", "null", "package", "return", "true", "var", "void", "while",
}

// declare checks a policy's variables, each of which sees those before it.
func declare(p *rules.Pass, variables *syntax.Node, offers plugincel.OptionalVariableDeclarations) scope {
	s := scope{offers: offers, unsure: !variables.Complete()}
	if len(variables.Elements()) == 0 {
		return s
	}
	var err error
	if s.variables, err = plugincel.NewCompositedCompiler(expression.Environment(p.Release)); err != nil {
		panic(err) // The declarations are fixed, so this is a bug.
	}
	for _, variable := range variables.Elements() {
		expect.Required(p, variable, "name", "expression")
		expect.Name(p, variable.Get("name"), variableNameProblem)
		name, named := variable.Get("name").Str()
		node := variable.Get("expression")
		text, ok := s.text(p, node)
		if !named || !ok {
			s.unsure = true
			continue
		}
		result := s.variables.CompileAndStoreVariable(source{name, text, []*cel.Type{cel.AnyType}}, offers, environment.NewExpressions)
		if result.Error != nil {
			expression.Report(p, node, result.Error.Detail)
			s.unsure = true
		}
	}
	return s
}

func variableNameProblem(name string) string {
	if slices.Contains(reservedWords, name) {
		return "is a reserved word in CEL"
	}
	return expect.IdentifierProblem(name)
}

// compile reports an expression that does not compile to one of the result types.
func (s scope) compile(p *rules.Pass, node *syntax.Node, results ...*cel.Type) {
	text, ok := s.text(p, node)
	if !ok {
		return
	}
	var compiler plugincel.Compiler = s.variables
	if s.variables == nil {
		compiler = plainCompilers.Get(p.Release, plugincel.NewCompiler)
	}
	result := compiler.CompileCELExpression(source{text: text, results: results}, s.offers, environment.NewExpressions)
	if result.Error != nil {
		expression.Report(p, node, result.Error.Detail)
	}
}

// text returns an expression if all that it may refer to is known, and reports a blank one.
func (s scope) text(p *rules.Pass, node *syntax.Node) (string, bool) {
	text, _ := node.Str()
	if text != "" && strings.TrimSpace(text) == "" {
		p.Report(expression.Invalid, node, "%s holds only white space", p.Name(node))
		return "", false
	}
	return text, text != "" && (!s.unsure || !strings.Contains(text, "variables"))
}
