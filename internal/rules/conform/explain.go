package conform

import (
	"cmp"
	"fmt"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"github.com/santhosh-tekuri/jsonschema/v5"

	"pulumi-k8s-lsp/internal/rules"
	"pulumi-k8s-lsp/internal/syntax"
)

// problem is one refusal, reworded.
type problem struct {
	node    *syntax.Node
	at      syntax.Span
	keyword string
	message string
	// wanted are the missing keys, or the allowed types.
	wanted []string
	// nearest is what edits change a typo to.
	nearest string
	edits   []syntax.Edit
}

// explainer turns the library's tree of errors into problems.
type explainer struct {
	p      *rules.Pass
	schema *Schema
	root   *syntax.Node
	// settled means that nothing in root is unknown.
	settled bool
	// entries indexes the large mappings, so that many errors in one stay linear.
	entries map[*syntax.Node]map[string]*syntax.Node
}

func (e *explainer) explain(refusal *jsonschema.ValidationError) []problem {
	node := e.locate(refusal.InstanceLocation)
	if node == nil || !node.Known() {
		return nil
	}
	switch route := refusal.KeywordLocation; {
	case !e.settled && passesThrough(route, "unevaluatedProperties", "unevaluatedItems"):
		// An unknown value fails the branch that would have evaluated its neighbours.
		return nil
	case passesThrough(route, "propertyNames"):
		// The refusal is of the key, though it stands at the value.
		return []problem{
			{node: node, at: node.Heading(), message: "the schema does not allow a key named " + syntax.Quote(node.Key) + " here"},
		}
	}
	location := refusal.AbsoluteKeywordLocation
	if part := e.schema.parts[location]; part != nil && part.Always != nil && len(refusal.Causes) == 0 {
		return []problem{{node: node, at: e.heading(node), message: e.name(node) + " is not allowed here"}}
	}
	cut := strings.LastIndexByte(location, '/')
	owner, keyword := e.schema.parts[location[:max(cut, 0)]], location[cut+1:]
	switch {
	case refusal.Message == "":
	case owner != nil && (keyword == "oneOf" || keyword == "anyOf"):
		if !node.Settled() {
			return nil
		}
		return e.alternatives(refusal, node, owner, keyword)
	case owner != nil && (keyword == "then" || keyword == "else") && !node.Settled():
		return nil
	case len(refusal.Causes) == 0 || keyword == "minContains":
		return e.word(refusal, node, owner, keyword)
	}
	var problems []problem
	for _, cause := range refusal.Causes {
		problems = append(problems, e.explain(cause)...)
	}
	// The library visits properties in no fixed order.
	slices.SortStableFunc(problems, func(a, b problem) int {
		return cmp.Or(cmp.Compare(a.at.Start, b.at.Start), cmp.Compare(a.message, b.message))
	})
	return problems
}

// passesThrough reports whether the route to a refusal takes one of the keywords, rather than a property of that name.
func passesThrough(route string, keywords ...string) bool {
	isName := false
	for step := range strings.SplitSeq(route, "/") {
		if !isName && slices.Contains(keywords, step) {
			return true
		}
		isName = !isName && (step == "properties" || step == "patternProperties" || step == "dependencies" || step == "dependentSchemas")
	}
	return false
}

// locate follows a JSON pointer. A value that only a default supplies stands at its parent.
func (e *explainer) locate(pointer string) *syntax.Node {
	node := e.root
	for _, step := range strings.Split(pointer, "/")[1:] {
		if !node.Known() {
			return nil
		}
		step, _ = url.PathUnescape(step)
		next := e.child(node, strings.ReplaceAll(strings.ReplaceAll(step, "~1", "/"), "~0", "~"))
		if next == nil {
			break
		}
		node = next
	}
	return node
}

func (e *explainer) child(node *syntax.Node, step string) *syntax.Node {
	if node.Kind == syntax.List {
		if i, err := strconv.Atoi(step); err == nil && i >= 0 && i < len(node.Items) {
			return node.Items[i]
		}
		return nil
	}
	if len(node.Items) < 32 {
		return node.Entry(step)
	}
	if e.entries[node] == nil {
		if e.entries == nil {
			e.entries = map[*syntax.Node]map[string]*syntax.Node{}
		}
		e.entries[node] = make(map[string]*syntax.Node, len(node.Items))
		for _, entry := range node.Items {
			e.entries[node][entry.Key] = entry
		}
	}
	return e.entries[node][step]
}

// alternatives explains a oneOf or anyOf through the branch that the user most likely meant.
func (e *explainer) alternatives(
	refusal *jsonschema.ValidationError, node *syntax.Node, owner *jsonschema.Schema, keyword string,
) []problem {
	whole := problem{node: node, at: e.mention(node), keyword: keyword}
	if len(refusal.Causes) == 0 {
		return e.severalFit(whole, owner)
	}
	var types, keys []string
	var candidates [][]problem
	lacking := 0
	for _, cause := range refusal.Causes {
		switch problems := e.explain(cause); {
		case len(problems) == 0:
		case problems[0].node == node && problems[0].keyword == "type":
			types = append(types, problems[0].wanted...)
		default:
			candidates = append(candidates, problems)
			if len(problems) == 1 && problems[0].node == node && problems[0].keyword == "required" {
				keys = append(keys, strings.Join(problems[0].wanted, " with "))
				lacking++
			}
		}
	}
	switch {
	case len(candidates) == 1:
		return candidates[0]
	case len(candidates) == 0 && len(types) > 0:
		return []problem{e.wrongType(node, types)}
	case len(candidates) == 0:
		whole.message = e.name(node) + " fits none of the forms that its schema allows"
		return []problem{whole}
	case lacking == len(candidates):
		whole.message = fmt.Sprintf("%s needs one of %s", e.name(node), listed(keys))
		return []problem{whole}
	}
	best := slices.MinFunc(candidates, func(a, b []problem) int { return cmp.Compare(distance(node, a), distance(node, b)) })[0]
	const hint = " (other forms are allowed too)"
	best.message = strings.TrimSuffix(best.message, hint) + hint
	return []problem{best}
}

// distance guesses how far a branch is from what the user meant. A refused
// constant usually selects another branch, and a deep problem shows that the top fits.
func distance(node *syntax.Node, problems []problem) int {
	total := 0
	for _, problem := range problems {
		switch {
		case problem.keyword == "enum" && problem.nearest == "" || problem.keyword == "not":
			total += 8
		case problem.node == node:
			total += 3
		default:
			total += 2
		}
	}
	return total
}

// severalFit explains a oneOf that more than one branch accepts.
func (e *explainer) severalFit(whole problem, owner *jsonschema.Schema) []problem {
	var first *syntax.Node
	for _, entry := range whole.node.Entries() {
		selects := func(branch *jsonschema.Schema) bool { return slices.Contains(branch.Required, entry.Key) }
		together := func(branch *jsonschema.Schema) bool {
			return selects(branch) && slices.Contains(branch.Required, first.Key)
		}
		switch {
		case !entry.Present() || !slices.ContainsFunc(owner.OneOf, selects):
		case first == nil:
			first = entry
		case !slices.ContainsFunc(owner.OneOf, together):
			whole.message = fmt.Sprintf("%s cannot have both %s and %s; keep one",
				e.name(whole.node), syntax.Quote(first.Key), syntax.Quote(entry.Key))
			whole.node, whole.at = entry, entry.Heading()
			return []problem{whole}
		}
	}
	whole.message = e.name(whole.node) + " fits several of the forms that its schema allows, but must fit exactly one"
	return []problem{whole}
}

func (e *explainer) name(node *syntax.Node) string { return Subject(e.p, node) }

func (e *explainer) heading(node *syntax.Node) syntax.Span {
	if e.p.Object != nil && node == e.p.Object.Root {
		return e.p.Object.Heading()
	}
	return node.Heading()
}

func (e *explainer) mention(node *syntax.Node) syntax.Span {
	if node.Kind == syntax.Mapping {
		return e.heading(node)
	}
	return node.Mention()
}

// listed joins the distinct words, up to a dozen.
func listed(words []string) string {
	var distinct []string
	for _, word := range words {
		if len(distinct) == 12 {
			distinct = append(distinct, "…")
			break
		}
		if !slices.Contains(distinct, word) {
			distinct = append(distinct, word)
		}
	}
	return strings.Join(distinct, ", ")
}
