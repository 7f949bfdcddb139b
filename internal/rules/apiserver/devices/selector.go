package devices

import (
	"github.com/google/cel-go/cel"
	"github.com/google/cel-go/ext"
	"k8s.io/apimachinery/pkg/util/version"
	apiservercel "k8s.io/apiserver/pkg/cel"
	"k8s.io/apiserver/pkg/cel/environment"

	"pulumi-k8s-lsp/internal/rules"
	"pulumi-k8s-lsp/internal/rules/apiserver/expect"
	"pulumi-k8s-lsp/internal/rules/apiserver/expression"
	"pulumi-k8s-lsp/internal/syntax"
)

const maxSelectorLength = 10 << 10

var selectorEnvironments expression.PerRelease[*cel.Env]

func checkSelector(p *rules.Pass, selector *syntax.Node) {
	expect.Required(p, selector, "cel")
	expect.Required(p, selector.Get("cel"), "expression")
	node := selector.At("cel", "expression")
	expect.AtMostBytes(p, node, maxSelectorLength)
	text, _ := node.Str()
	if text == "" {
		return
	}
	compiled, issues := selectorEnvironments.Get(p.Release, withDevice).Compile(text)
	if issues.Err() != nil {
		expression.Report(p, node, issues.String())
	} else if result := compiled.OutputType(); !result.IsExactType(cel.BoolType) &&
		!result.IsExactType(cel.AnyType) && !result.IsExactType(cel.DynType) {
		expression.Report(p, node, "must evaluate to bool but got "+result.String())
	}
}

// withDevice declares the variable that a selector reads. It includes the
// fields behind feature gates, and leaves the type of an attribute open.
func withDevice(base *environment.EnvSet) *cel.Env {
	byDomainAndName := func(value *apiservercel.DeclType) *apiservercel.DeclType {
		return apiservercel.NewMapType(apiservercel.StringType, apiservercel.NewMapType(apiservercel.StringType, value, maxItems), maxItems)
	}
	fields := map[string]*apiservercel.DeclField{}
	for name, fieldType := range map[string]*apiservercel.DeclType{
		"driver":                   apiservercel.StringType,
		"attributes":               byDomainAndName(apiservercel.DynType),
		"capacity":                 byDomainAndName(apiservercel.QuantityDeclType),
		"allowMultipleAllocations": apiservercel.BoolType,
	} {
		fields[name] = apiservercel.NewDeclField(name, fieldType, true, nil, nil)
	}
	device := apiservercel.NewObjectType("kubernetes.DRADevice", fields)
	extended, err := base.Extend(environment.VersionedOptions{
		IntroducedVersion: version.MajorMinor(1, 0),
		EnvOptions:        []cel.EnvOption{cel.Variable("device", device.CelType()), ext.Bindings(ext.BindingsVersion(0))},
		DeclTypes:         []*apiservercel.DeclType{device},
	})
	if err != nil {
		panic(err) // The declarations are fixed, so this is a bug.
	}
	// Stored expressions may use every library, which errs towards accepting.
	return extended.StoredExpressionsEnv()
}
