package custom

import (
	"fmt"
	"math"
	"math/bits"
	"strconv"
	"strings"
	"unicode/utf8"

	servercel "k8s.io/apiextensions-apiserver/pkg/apiserver/schema/cel"
	"k8s.io/apiextensions-apiserver/pkg/apiserver/schema/cel/model"
	celconfig "k8s.io/apiserver/pkg/apis/cel"

	"pulumi-k8s-lsp/internal/rules/apiserver/expect"
	libraries "pulumi-k8s-lsp/internal/rules/apiserver/expression"
	"pulumi-k8s-lsp/internal/schema"
	"pulumi-k8s-lsp/internal/syntax"
)

// The server's limits on the estimated cost of one rule, and of all in a schema.
const (
	maxRuleCost   = 10_000_000
	maxSchemaCost = 100_000_000
)

const costAdvice = "set maxItems, maxProperties and maxLength on what it reads and on the lists around it"

// checkRules checks a schema's x-kubernetes-validations, and returns whether it knows of no mistake.
func (d *definition) checkRules(s *syntax.Node, at place) bool {
	list := s.Get("x-kubernetes-validations")
	if !list.Filled() {
		return true
	}
	before := len(d.Findings())
	var texts strings.Builder
	for _, rule := range list.Elements() {
		d.checkRuleFields(s, rule)
		for _, key := range []string{"rule", "messageExpression"} {
			text, _ := rule.Get(key).Str()
			texts.WriteString(text + "\n")
		}
	}
	if len(d.Findings()) > before || !s.Settled() {
		return len(d.Findings()) == before
	}
	job := compilation{excerpt: excerptForRules(s, texts.String()), isObject: s == d.top || s.Get("x-kubernetes-embedded-resource").True()}
	results := job.run(d.Release)
	if results == nil {
		d.ReportKey(invalidRule, list, "a rule needs a value with a type, down to the items of lists and the values of maps")
	}
	for i, result := range results {
		d.checkCompiled(list.Items[i], result, at, func(release schema.Release) ruleResult { return job.run(release)[i] })
	}
	return len(d.Findings()) == before
}

func (d *definition) checkRuleFields(s, rule *syntax.Node) {
	expect.Required(d.Pass, rule, "rule")
	for _, key := range []string{"rule", "message", "messageExpression"} {
		if text, _ := rule.Get(key).Str(); text != "" && strings.TrimSpace(text) == "" {
			d.Report(invalidRule, rule.Get(key), "%s cannot be blank", key)
		}
	}
	hasBreak := func(n *syntax.Node) bool {
		text, _ := n.Str()
		return strings.ContainsAny(strings.TrimSpace(text), "\r\n")
	}
	if message := rule.Get("message"); hasBreak(message) {
		d.Report(invalidRule, message, "message must be one line")
	} else if hasBreak(rule.Get("rule")) && message.Empty() {
		d.Missing(rule, "message", `a rule of several lines needs a "message"`)
	}
	d.oneOf(rule.Get("reason"), "FieldValueInvalid", "FieldValueRequired", "FieldValueForbidden", "FieldValueDuplicate")
	path := rule.Get("fieldPath")
	if text, _ := path.Str(); text != "" && followFieldPath(s, text) == nil {
		d.Report(invalidRule, path, "fieldPath must lead to a field below this value, written like .a.b or ['a.b'], but is %s", path.Show())
	}
}

func (d *definition) checkCompiled(rule *syntax.Node, result ruleResult, at place, in func(schema.Release) ruleResult) {
	text, message := rule.Get("rule"), rule.Get("messageExpression")
	count := at.count
	if count == unbounded {
		count = result.maxCount
	}
	switch cost := saturatingProduct(result.cost, count); {
	case result.ruleError != "":
		d.reportCompileError(text, result.ruleError, func(release schema.Release) bool { return in(release).ruleError == "" })
	case result.messageError != "":
		d.reportCompileError(message, result.messageError, func(release schema.Release) bool { return in(release).messageError == "" })
	case cost > maxRuleCost:
		d.Report(invalidRule, text, "the server estimates this rule at %s its cost limit; %s", multiple(cost, maxRuleCost), costAdvice)
	case result.messageCost > maxRuleCost:
		d.Report(invalidRule, message, "the server estimates this message at %s its cost limit; %s", multiple(result.messageCost, maxRuleCost), costAdvice)
	case result.usesOldSelf && at.unkeyedList != nil:
		d.Report(invalidRule, text, "oldSelf cannot be used inside %s, whose old and new items cannot be paired; make it a map list", d.Name(at.unkeyedList)).
			See(at.unkeyedList, "this list needs x-kubernetes-list-type: map")
	case !result.usesOldSelf && rule.Get("optionalOldSelf").Present() && d.Release >= optionalOldSelfSince:
		d.ReportKey(invalidRule, rule.Get("optionalOldSelf"), "optionalOldSelf cannot be set for a rule that does not use oldSelf")
	default:
		if d.cost += cost + result.messageCost; cost >= d.highest {
			d.highest, d.costliest = cost, text
		}
	}
}

// optionalOldSelfSince is the first release that does not drop optionalOldSelf.
const optionalOldSelfSince schema.Release = 30

func (d *definition) checkTotalCost() {
	if d.cost > maxSchemaCost {
		d.Report(invalidRule, d.costliest, "the server estimates this schema's rules at %s their joint cost limit, and this one is the costliest; %s",
			multiple(d.cost, maxSchemaCost), costAdvice)
	}
}

func multiple(cost, limit uint64) string {
	if cost/limit >= 100 {
		return "over 100 times"
	}
	return fmt.Sprintf("%.1f times", math.Ceil(10*float64(cost)/float64(limit))/10)
}

func saturatingProduct(a, b uint64) uint64 {
	if high, low := bits.Mul64(a, b); high == 0 {
		return low
	}
	return math.MaxUint64
}

// reportCompileError points into the expression when the compiler's message has a position.
func (d *definition) reportCompileError(expression *syntax.Node, detail string, compilesIn func(schema.Release) bool) {
	at := expression.Mention()
	detail, _, _ = strings.Cut(detail, "\n")
	if _, located, ok := strings.Cut(detail, "<input>:"); ok {
		var line, column int
		if _, err := fmt.Sscanf(located, "%d:%d:", &line, &column); err == nil && line > 0 {
			at = syntax.Embed(expression, nil).Span(wordAt(expression.Text, line, column))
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
	d.ReportSpan(invalidRule, expression, at, "%s does not compile: %s", d.Name(expression), oneLine(detail))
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
		return i >= 0 && i < len(text) && (text[i] == '_' || text[i]|0x20 >= 'a' && text[i]|0x20 <= 'z' || text[i] >= '0' && text[i] <= '9')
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

// compilation is the compiling of one schema's rules.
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

// compilations makes a keystroke cost only the rules whose text or types it changes.
var compilations memo[[]ruleResult]

// run returns a result for each rule, or nil if CEL has no type for the value.
func (c compilation) run(release schema.Release) []ruleResult {
	return compilations.get(release.String()+strconv.FormatBool(c.isObject)+c.excerpt, func(string) []ruleResult {
		s := structuralOfExcerpt(c.excerpt)
		if s == nil {
			return []ruleResult{}
		}
		compiled, err := servercel.Compile(s, model.SchemaDeclType(s, c.isObject), celconfig.PerCallLimit, libraries.Environment(release), servercel.NewExpressionsEnvLoader())
		if err != nil {
			return nil
		}
		results := make([]ruleResult, len(compiled))
		for i, rule := range compiled {
			results[i] = ruleResult{cost: rule.MaxCost, messageCost: rule.MessageExpressionMaxCost, maxCount: rule.MaxCardinality, usesOldSelf: rule.UsesOldSelf}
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
