package custom

import (
	"context"
	"slices"
	"strings"
	"sync"
	"unicode"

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

// rule is one of a type's CEL rules. Its untyped expression passes nearly every
// value cheaply; the server's own validator, which is costly to build, judges the rest.
type rule struct {
	schema.Validation
	*expression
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
	r := &rule{Validation: validation, expression: expressions.get(validation.Rule, compileExpression)}
	if r.program == nil || r.usesOldSelf && !r.OptionalOldSelf {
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
			self = &activation{value: r.stored(n, t, keys)}
			if self.self = common.UnstructuredToVal(self.value, compiled.view); keys == nil {
				whole = self
			}
		}
		result, details, _ := rule.program.Eval(self)
		if cost := details.ActualCost(); result == types.True && cost != nil && *cost < exactCostAbove && int64(*cost) < r.budget {
			r.budget -= int64(*cost)
			continue
		}
		r.judge(n, t, rule, self.value)
	}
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

// judge runs a rule as the server does, and reports its verdict.
func (r *resource) judge(n *syntax.Node, t *schema.Type, rule *rule, value any) {
	refusals, remaining := rule.validator().Validate(context.Background(), nil, nil, value, nil, r.budget)
	r.budget = remaining
	if len(refusals) == 0 {
		return
	}
	message := refusals[0].Detail
	if strings.HasPrefix(message, "rule compile") {
		return
	}
	about := strings.TrimSpace(rule.Message)
	if about == "" {
		about = rule.Rule
	}
	cause, _, failed := strings.Cut(message, " evaluating rule: ")
	at := r.subject(n, t, rule)
	switch secret := isSensitive(n); {
	case remaining < 0:
		message = "this value is too costly for the server to check against the rule: " + about
	case failed && !secret:
		message = "the server cannot evaluate its rule here (" + cause + "): " + about
	case failed || strings.Contains(message, "call arguments did not match"):
		message = "the server cannot evaluate its rule here: " + about
	case rule.MessageExpression != "" && !secret && n.Settled() && !strings.HasPrefix(message, "failed rule: "):
	case rule.Message != "":
		message = about
	default:
		message = r.name(n) + " must meet the rule " + about
	}
	r.report(ruleFailed, at, "%s", oneLine(message))
}

// subject returns the smallest thing that a failed rule is about.
func (r *resource) subject(n *syntax.Node, t *schema.Type, rule *rule) *syntax.Node {
	path, _ := splitFieldPath(rule.FieldPath)
	if rule.FieldPath == "" && len(rule.reads) > 0 {
		path = rule.reads[0].path
		for _, read := range rule.reads[1:] {
			shared := 0
			for shared < min(len(path), len(read.path)) && path[shared] == read.path[shared] {
				shared++
			}
			path = path[:shared]
		}
	}
	for _, key := range path {
		entry := n.Entry(key)
		if key == "name" && entry == nil && t != nil && t.Name == "meta/v1.ObjectMeta" {
			entry = n.Entry("generateName")
		}
		if entry == nil {
			break
		}
		n, t = entry, t.Child(key)
	}
	return n
}

// splitFieldPath returns the keys in a path such as .spec['a.b'], and whether it is well formed.
func splitFieldPath(path string) (keys []string, ok bool) {
	for path != "" {
		var key string
		if rest, quoted := strings.CutPrefix(path, "['"); quoted {
			if key, path, ok = strings.Cut(rest, "']"); !ok {
				return nil, false
			}
			key = strings.NewReplacer(`\'`, `'`, `\\`, `\`).Replace(key)
		} else if rest, dotted := strings.CutPrefix(path, "."); dotted && rest != "" {
			end := strings.IndexAny(rest+".", ".[")
			key, path = rest[:end], rest[end:]
		} else {
			return nil, false
		}
		keys = append(keys, key)
	}
	return keys, true
}

func isSensitive(n *syntax.Node) bool {
	return n.Is(syntax.Sensitive) || slices.ContainsFunc(n.Items, isSensitive)
}

// oneLine makes a schema author's text fit in a message.
func oneLine(text string) string {
	const limit = 300
	letters := []rune(strings.Join(strings.FieldsFunc(text, func(r rune) bool { return unicode.IsSpace(r) || unicode.IsControl(r) }), " "))
	if len(letters) > limit {
		return string(letters[:limit]) + "…"
	}
	return string(letters)
}

// activation binds the variables of a rule for a new object.
type activation struct {
	value any
	self  ref.Val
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
