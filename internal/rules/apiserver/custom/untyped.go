package custom

import (
	"slices"
	"sync"

	"github.com/google/cel-go/cel"
	"github.com/google/cel-go/common/ast"
	apiservercel "k8s.io/apiserver/pkg/cel"
	"k8s.io/apiserver/pkg/cel/environment"
)

// untypedRule is a CEL rule compiled with no types, so that every schema that
// has the same rule shares it, and no environment is built for any of them.
type untypedRule struct {
	// isValid means that the rule parses.
	isValid bool
	// unmetered has only CEL's standard functions. It is nil if the rule may be costly even on a small value.
	unmetered cel.Program
	// quick gives up at exactCostAbove, and full at the server's limit.
	quick, full func() (cel.Program, error)
	usesOldSelf bool
	// reads are the parts of self that the result depends on.
	reads []read
}

// read is a chain of fields from self, such as tls, mode. An empty one is all of self.
type read struct {
	path []string
	// presence means that the rule only asks whether the last field is there.
	presence bool
}

var untypedRules memo[*untypedRule]

func compileUntyped(text string) *untypedRule {
	parsed, issues := standardEnvironment().Parse(text)
	if issues.Err() != nil {
		return &untypedRule{}
	}
	u := &untypedRule{isValid: true, quick: metered(text, cel.CostLimit(exactCostAbove)), full: metered(text)}
	if isCheapOnSmallValues(text, ast.NavigateAST(parsed.NativeRep())) {
		// A rule that cannot be planned here is left to the metered programs.
		u.unmetered, _ = standardEnvironment().Program(parsed, cel.EvalOptions(cel.OptOptimize))
	}
	for _, name := range ast.MatchDescendants(ast.NavigateAST(parsed.NativeRep()), ast.KindMatcher(ast.IdentKind)) {
		switch name.AsIdent() {
		case "self":
			u.reads = append(u.reads, readFrom(name))
		case "oldSelf":
			u.usesOldSelf = true
		}
	}
	return u
}

// metered returns a rule's program in the server's environment, where stored rules may use every function, whatever the release.
func metered(text string, options ...cel.ProgramOption) func() (cel.Program, error) {
	return sync.OnceValues(func() (cel.Program, error) {
		env := environment.MustBaseEnvSet(environment.DefaultCompatibilityVersion()).StoredExpressionsEnv()
		parsed, issues := env.Parse(text)
		if issues.Err() != nil {
			return nil, issues.Err()
		}
		return env.Program(parsed, options...)
	})
}

func readFrom(self ast.NavigableExpr) read {
	var r read
	for parent, ok := self.Parent(); ok && parent.Kind() == ast.SelectKind && !r.presence; parent, ok = parent.Parent() {
		name, valid := apiservercel.Unescape(parent.AsSelect().FieldName())
		if !valid {
			return read{}
		}
		r.path, r.presence = append(r.path, name), parent.AsSelect().IsTestOnly()
	}
	return r
}

// addKeys adds the keys of self that the rule reads. It reports false if it reads all of self.
func (u *untypedRule) addKeys(keys []string) ([]string, bool) {
	for _, r := range u.reads {
		if len(r.path) == 0 {
			return nil, false
		}
		if !slices.Contains(keys, r.path[0]) {
			keys = append(keys, r.path[0])
		}
	}
	return keys, true
}
