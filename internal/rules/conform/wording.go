package conform

import (
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"math/big"
	"slices"
	"strings"

	"github.com/santhosh-tekuri/jsonschema/v5"

	"pulumi-k8s-lsp/internal/rules"
	"pulumi-k8s-lsp/internal/syntax"
)

// word rewords the failure of one keyword of owner. The library's own messages
// may repeat a value, which could be a secret.
func (e *explainer) word(refusal *jsonschema.ValidationError, node *syntax.Node, owner *jsonschema.Schema, keyword string) []problem {
	if owner == nil {
		// Only a dependency's location is more than one step below its schema.
		owner, keyword = &jsonschema.Schema{}, "dependencies"
	}
	switch keyword {
	case "type":
		return []problem{e.wrongType(node, owner.Types)}
	case "required":
		return e.missing(node, owner)
	case "additionalProperties":
		return e.unknownKeys(node, owner)
	}
	if !node.Settled() {
		return nil
	}
	var requirement string
	switch keyword {
	case "enum":
		return []problem{e.notOneOf(node, owner.Enum)}
	case "const":
		return []problem{e.notOneOf(node, owner.Constant)}
	case "pattern":
		requirement = "match " + syntax.Quote(owner.Pattern.String())
	case "format":
		requirement = "have the format " + syntax.Quote(owner.Format)
	case "minimum":
		requirement = "be at least " + decimal(owner.Minimum)
	case "maximum":
		requirement = "be at most " + decimal(owner.Maximum)
	case "exclusiveMinimum":
		requirement = "be more than " + decimal(owner.ExclusiveMinimum)
	case "exclusiveMaximum":
		requirement = "be less than " + decimal(owner.ExclusiveMaximum)
	case "multipleOf":
		requirement = "be a multiple of " + decimal(owner.MultipleOf)
	case "minLength":
		requirement = "have at least " + rules.Plural(owner.MinLength, "character")
	case "maxLength":
		requirement = "have at most " + rules.Plural(owner.MaxLength, "character")
	case "minItems":
		requirement = "have at least " + rules.Plural(owner.MinItems, "item")
	case "maxItems":
		requirement = "have at most " + rules.Plural(owner.MaxItems, "item")
	case "minProperties":
		requirement = "have at least " + rules.Plural(owner.MinProperties, "key")
	case "maxProperties":
		requirement = "have at most " + rules.Plural(owner.MaxProperties, "key")
	case "uniqueItems":
		requirement = "not repeat an item"
	case "dependencies":
		requirement = "be complete: " + strings.Join(strings.Fields(refusal.Message), " ")
	case "not":
		requirement = "not have the form that its schema rules out"
		if len(owner.Not.Required) > 0 && len(owner.Not.Properties) == 0 {
			requirement = "not have " + strings.Join(quoted(owner.Not.Required), " with ")
		}
	default:
		requirement = "meet its schema's " + syntax.Quote(keyword)
	}
	message := e.name(node) + " must " + requirement
	if node.Scalar() && !node.Is(syntax.Sensitive) {
		message += ", but is " + node.Show()
	}
	return []problem{{node: node, at: e.mention(node), keyword: keyword, message: message}}
}

// Subject names a value at the start of a message about it.
func Subject(p *rules.Pass, node *syntax.Node) string {
	switch container := node.Container(); {
	case container == nil && p.Object == nil:
		return cmp.Or(node.Key, "the document")
	case node.Kind == syntax.Mapping && p.Object != nil:
		return p.Describe(node)
	case container != nil && container.Kind == syntax.List:
		return "this item of " + p.Name(node)
	}
	return p.Name(node)
}

func decimal(number *big.Rat) string {
	if number == nil || number.IsInt() {
		return strings.TrimSuffix(fmt.Sprint(number), "/1")
	}
	rounded, _ := number.Float64()
	return fmt.Sprint(rounded)
}

func quoted(texts []string) []string {
	all := make([]string, len(texts))
	for i, text := range texts {
		all[i] = syntax.Quote(text)
	}
	return all
}

func (e *explainer) wrongType(node *syntax.Node, types []string) problem {
	words := map[string]string{
		"object": "a mapping", "array": "a list", "string": "a string", "integer": "a whole number",
		"number": "a number", "boolean": "true or false", "null": "null",
	}
	var allowed []string
	for _, name := range types {
		if !slices.Contains(allowed, words[name]) {
			allowed = append(allowed, words[name])
		}
	}
	return problem{
		node: node, at: e.mention(node), keyword: "type", wanted: types,
		message: fmt.Sprintf("%s must be %s, but is %s", e.name(node), strings.Join(allowed, " or "), node.Kind),
	}
}

func (e *explainer) missing(node *syntax.Node, owner *jsonschema.Schema) []problem {
	var absent []string
	for _, name := range owner.Required {
		switch property := owner.Properties[name]; {
		case !node.Get(name).Absent(), e.schema.defaultsApply && property != nil && property.Default != nil:
		case owner.AdditionalProperties == false && isMisspelt(node, owner, name):
			// The typo is reported as an unknown key.
		default:
			absent = append(absent, syntax.Quote(name))
		}
	}
	if len(absent) == 0 {
		return nil
	}
	return []problem{
		{node: node, at: e.heading(node), keyword: "required", wanted: absent, message: e.name(node) + " needs " + listed(absent)},
	}
}

func isMisspelt(node *syntax.Node, owner *jsonschema.Schema, name string) bool {
	return slices.ContainsFunc(node.Entries(), func(entry *syntax.Node) bool {
		return owner.Properties[entry.Key] == nil && rules.Nearest(entry.Key, []string{name}) != ""
	})
}

func (e *explainer) unknownKeys(node *syntax.Node, owner *jsonschema.Schema) []problem {
	var problems []problem
	known := slices.Sorted(maps.Keys(owner.Properties))
	for _, entry := range node.Entries() {
		allowed := owner.Properties[entry.Key] != nil || entry.Is(syntax.Invalid)
		for pattern := range owner.PatternProperties {
			allowed = allowed || pattern.MatchString(entry.Key)
		}
		if allowed {
			continue
		}
		found := problem{node: entry, at: entry.Heading(), message: e.name(node) + " has no field " + syntax.Quote(entry.Key)}
		if nearest := rules.Nearest(entry.Key, known); nearest != "" && e.child(node, nearest) == nil {
			found.message += "; did you mean " + syntax.Quote(nearest) + "?"
			found.nearest, found.edits = nearest, node.Dialect().Rename(entry, nearest)
		}
		problems = append(problems, found)
	}
	return problems
}

func (e *explainer) notOneOf(node *syntax.Node, values []any) problem {
	var texts, shown []string
	for _, value := range values {
		if text, ok := value.(string); ok {
			texts = append(texts, text)
		}
		encoded, _ := json.Marshal(value)
		shown = append(shown, string(encoded))
	}
	found := problem{node: node, at: e.mention(node), keyword: "enum", message: e.name(node) + " cannot be " + node.Show()}
	switch nearest := rules.Nearest(node.Text, texts); {
	case nearest != "" && node.Kind == syntax.String && !node.Is(syntax.Sensitive):
		found.message += "; did you mean " + syntax.Quote(nearest) + "?"
		found.nearest, found.edits = nearest, node.Set(nearest)
	case len(shown) == 1:
		found.message += "; use " + shown[0]
	default:
		found.message += "; use one of " + listed(shown)
	}
	return found
}
