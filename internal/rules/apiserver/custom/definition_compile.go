package custom

import (
	"fmt"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/google/cel-go/cel"
	"github.com/google/cel-go/checker"
	"github.com/google/cel-go/common/overloads"
	servercel "k8s.io/apiextensions-apiserver/pkg/apiserver/schema/cel"
	"k8s.io/apiextensions-apiserver/pkg/apiserver/schema/cel/model"
	"k8s.io/apimachinery/pkg/util/version"
	celconfig "k8s.io/apiserver/pkg/apis/cel"
	"k8s.io/apiserver/pkg/cel/environment"

	"pulumi-k8s-lsp/internal/rules/apiserver/expect"
	"pulumi-k8s-lsp/internal/rules/apiserver/expression"
	"pulumi-k8s-lsp/internal/schema"
	"pulumi-k8s-lsp/internal/syntax"
)

// compilation holds what the CEL rules of one schema are compiled with.
type compilation struct {
	excerpt string
	// isObject gives self the apiVersion, kind and metadata of a whole object.
	isObject bool
}

// ruleResult is what the server's compiler says of one rule.
type ruleResult struct {
	ruleError, messageError string
	cost, messageCost       uint64
	// maxCount is how many of the value fit in a request.
	maxCount    uint64
	usesOldSelf bool
}

// compilations caches results, so that an edit recompiles only the rules whose text or types it changes.
var compilations memo[[]ruleResult]

// matchesCostedSince is the first release that estimates matches(text, pattern) as it does text.matches(pattern).
const matchesCostedSince = 37

var ruleEnvironments expression.PerRelease[*environment.EnvSet]

// environmentOf gives the releases before that their own estimate, which is that of the cheapest call.
func environmentOf(release schema.Release) func(*environment.EnvSet) *environment.EnvSet {
	return func(base *environment.EnvSet) *environment.EnvSet {
		if release >= matchesCostedSince {
			return base
		}
		cheap := func(checker.CostEstimator, *checker.AstNode, []checker.AstNode) *checker.CallEstimate {
			return &checker.CallEstimate{CostEstimate: checker.FixedCostEstimate(1)}
		}
		extended, err := base.Extend(environment.VersionedOptions{
			IntroducedVersion: version.MajorMinor(1, 0),
			EnvOptions:        []cel.EnvOption{cel.CostEstimatorOptions(checker.OverloadCostEstimate(overloads.Matches, cheap))},
		})
		if err != nil {
			panic(err)
		}
		return extended
	}
}

// run returns a result for each rule, or nil if CEL has no type for the value.
func (c compilation) run(release schema.Release) []ruleResult {
	return compilations.get(release.String()+strconv.FormatBool(c.isObject)+c.excerpt, func(string) []ruleResult {
		s := structuralOfExcerpt(c.excerpt)
		if s == nil {
			return []ruleResult{}
		}
		compiled, err := servercel.Compile(s, model.SchemaDeclType(s, c.isObject), celconfig.PerCallLimit,
			ruleEnvironments.Get(release, environmentOf(release)), servercel.NewExpressionsEnvLoader())
		if err != nil {
			return nil
		}
		results := make([]ruleResult, len(compiled))
		for i, rule := range compiled {
			results[i] = ruleResult{
				cost: rule.MaxCost, messageCost: rule.MessageExpressionMaxCost,
				maxCount: rule.MaxCardinality, usesOldSelf: rule.UsesOldSelf,
			}
			if rule.Error != nil {
				results[i].ruleError = rule.Error.Detail
			}
			if rule.MessageExpressionError != nil {
				results[i].messageError = rule.MessageExpressionError.Detail
			}
		}
		return results
	})
}

// reportCompileError points into the expression when the compiler's message has a position.
func (d *definition) reportCompileError(node *syntax.Node, detail string, compilesIn func(schema.Release) bool) {
	at := node.Mention()
	detail, _, _ = strings.Cut(detail, "\n")
	if _, located, ok := strings.Cut(detail, "<input>:"); ok {
		var line, column int
		if _, err := fmt.Sscanf(located, "%d:%d:", &line, &column); err == nil && line > 0 {
			at = syntax.Embed(node, nil).Span(wordAt(node.Text, line, column))
		}
		_, detail, _ = strings.Cut(located, ": ")
	}
	detail = strings.TrimSuffix(detail, " (in container '')")
	if strings.HasPrefix(detail, "undeclared reference") && d.Release < schema.Newest && compilesIn(schema.Newest) {
		since := d.Release + 1
		for !compilesIn(since) {
			since++
		}
		detail += "; it needs Kubernetes " + since.String()
	}
	d.ReportSpan(invalidRule, node, at, "%s does not compile: %s", d.Name(node), shortenMessage(detail))
}

// wordAt returns the name at a position that counts from 1, in characters. The
// compiler points at the dot before a field and the bracket after a function.
func wordAt(text string, line, column int) (start, end int) {
	for ; line > 1; line-- {
		start += strings.IndexByte(text[start:], '\n') + 1
	}
	for ; column > 1 && start < len(text); column-- {
		_, size := utf8.DecodeRuneInString(text[start:])
		start += size
	}
	inName := func(i int) bool {
		return i >= 0 && i < len(text) && (text[i] == '_' || expect.Alphanumeric(text[i]))
	}
	switch trimmed := strings.TrimRight(text, " \n"); {
	case start >= len(trimmed):
		_, size := utf8.DecodeLastRuneInString(trimmed)
		return len(trimmed) - size, len(trimmed)
	case text[start] == '.' && inName(start+1):
		start++
	case text[start] == '(':
		for inName(start - 1) {
			start--
		}
	}
	for end = start; inName(end); {
		end++
	}
	if end == start {
		_, size := utf8.DecodeRuneInString(text[start:])
		end += size
	}
	return start, end
}
