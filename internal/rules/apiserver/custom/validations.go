package custom

import (
	"sync"

	"github.com/google/cel-go/common/types"
	"github.com/google/cel-go/common/types/ref"
	"github.com/google/cel-go/interpreter"
	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	servercel "k8s.io/apiextensions-apiserver/pkg/apiserver/schema/cel"
	celconfig "k8s.io/apiserver/pkg/apis/cel"
	"k8s.io/apiserver/pkg/cel/common"

	"pulumi-k8s-lsp/internal/schema"
	"pulumi-k8s-lsp/internal/syntax"
)

// rule is one of a type's CEL rules. Its untyped form passes nearly every
// value cheaply; the server's own validator, which is costly to build, judges the rest.
type rule struct {
	schema.Validation
	*untypedRule
	// keys are the keys of self that the rule and its message read; nil is all of them.
	keys      []string
	validator func() *servercel.Validator
}

const (
	// exactCostAbove is where a rule gets costly enough to be metered exactly as on the server.
	exactCostAbove = celconfig.PerCallLimit / 20
	// maxRuleTypes bounds the schema that one rule is checked against.
	maxRuleTypes = 20_000
)

// compileRule returns nil for a rule that does not apply to a new object, or that the definition gets wrong.
func compileRule(t *schema.Type, validation schema.Validation) *rule {
	r := &rule{Validation: validation, untypedRule: untypedRules.get(validation.Rule, compileUntyped)}
	if !r.isValid || r.usesOldSelf && !r.OptionalOldSelf {
		return nil
	}
	if r.MessageExpression == "" {
		r.keys, _ = r.addKeys(nil)
	}
	r.validator = sync.OnceValue(func() *servercel.Validator {
		fields := r.keys
		if r.usesOldSelf {
			fields = nil
		}
		s := structuralOf(t, fields, new(maxRuleTypes))
		s.XValidations = apiextensionsv1.ValidationRules{{
			Rule: r.Rule, Message: r.Message, MessageExpression: r.MessageExpression, OptionalOldSelf: &r.OptionalOldSelf,
		}}
		return servercel.NewValidator(s, false, celconfig.PerCallLimit)
	})
	return r
}

func (r *resource) checkRules(n *syntax.Node, t *schema.Type, compiled *compiled) {
	// Rules share one conversion of the whole value. One that reads only a few keys of a root converts just those.
	var whole *activation
	for _, compile := range compiled.rules {
		rule := compile()
		if rule == nil || r.budget < 0 || !r.canRead(n, rule.reads) {
			continue
		}
		self := whole
		if self == nil {
			keys := rule.keys
			if len(compiled.rules) > 2 && n != r.Object.Root {
				keys = nil
			}
			self = &activation{value: r.validatedValue(n, t, keys)}
			self.self, self.isSmall = common.UnstructuredToVal(self.value, compiled.view), isSmall(self.value)
			if keys == nil {
				whole = self
			}
		}
		if !r.passes(rule, self) {
			r.judge(n, t, rule, self.value, compiled.view)
		}
	}
}

// passes reports whether a rule certainly holds, and is far from the limits of cost.
func (r *resource) passes(rule *rule, self *activation) bool {
	if rule.unmetered != nil && self.isSmall {
		if result, _, _ := rule.unmetered.Eval(self); result == types.True {
			return true
		}
	}
	program, err := rule.quick()
	if err != nil {
		return false
	}
	result, details, _ := program.Eval(self)
	cost := details.ActualCost()
	if result != types.True || cost == nil || *cost >= exactCostAbove || int64(*cost) >= r.budget {
		return false
	}
	r.budget -= int64(*cost)
	return true
}

// canRead reports whether everything that a rule reads is known.
func (r *resource) canRead(n *syntax.Node, reads []read) bool {
	for _, read := range reads {
		if value := n.At(read.path...); !value.Known() || !read.presence && !value.Settled() {
			return false
		}
		// A nameless object is named later, or has been reported.
		if n == r.Object.Root && (len(read.path) == 0 || read.path[0] == "metadata") && !n.At("metadata", "name").Filled() {
			if !n.At("metadata", "name").Empty() || !n.At("metadata", "generateName").Filled() {
				return false
			}
		}
	}
	return true
}

// activation binds the variables of a rule for a new object.
type activation struct {
	value   any
	self    ref.Val
	isSmall bool
}

func (a *activation) ResolveName(name string) (any, bool) {
	switch name {
	case servercel.ScopedVarName:
		return a.self, true
	case servercel.OldScopedVarName:
		return types.OptionalNone, true
	}
	return nil, false
}

func (a *activation) Parent() interpreter.Activation { return nil }
