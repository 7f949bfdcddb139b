package custom

import (
	"math"
	"strconv"
	"unicode/utf8"

	"k8s.io/kube-openapi/pkg/validation/validate"

	"pulumi-k8s-lsp/internal/rules"
	"pulumi-k8s-lsp/internal/rules/apiserver/expect"
	"pulumi-k8s-lsp/internal/rules/apiserver/metadata"
	"pulumi-k8s-lsp/internal/schema"
	"pulumi-k8s-lsp/internal/syntax"
)

// checkBounds reports the first limit that the value breaks, and returns whether there is none.
func (r *resource) checkBounds(n *syntax.Node, t *schema.Type, compiled *compiled) bool {
	c := t.Constraints
	switch n.Kind {
	case syntax.String:
		length := int64(utf8.RuneCountInString(n.Text))
		return r.checkSize(n, "character", length, length, c.MinLength, c.MaxLength) && r.checkPattern(n, t, compiled)
	case syntax.Int, syntax.Float:
		return r.checkNumber(n, c)
	case syntax.List:
		least, most := countItems(n)
		return r.checkSize(n, "item", least, most, c.MinItems, c.MaxItems)
	case syntax.Mapping:
		if !r.checkRequiredKeys(n, t) {
			return false
		}
		if c.MinProperties != nil || c.MaxProperties != nil {
			least, most := r.countKeys(n, t)
			return r.checkSize(n, "key", least, most, c.MinProperties, c.MaxProperties)
		}
	}
	return true
}

// checkSize checks a size that is known to lie between least and most.
func (r *resource) checkSize(n *syntax.Node, unit string, least, most int64, minimum, maximum *int64) bool {
	switch {
	case minimum != nil && most < *minimum && *minimum == 1:
		r.report(rules.OutOfRange, n, "%s must not be empty", r.name(n))
	case minimum != nil && most < *minimum:
		r.report(rules.OutOfRange, n, "%s needs at least %s, but has %d", r.name(n), rules.Plural(*minimum, unit), most)
	case maximum != nil && least > *maximum:
		r.report(rules.OutOfRange, n, "%s can have at most %s, but has %d", r.name(n), rules.Plural(*maximum, unit), least)
	default:
		return true
	}
	return false
}

func countItems(n *syntax.Node) (least, most int64) {
	least = int64(expect.Count(n))
	if !n.Complete() {
		return least, math.MaxInt64
	}
	return least, int64(len(n.Items))
}

// countKeys counts as the server does, with nulls dropped and defaults added.
func (r *resource) countKeys(n *syntax.Node, t *schema.Type) (least, most int64) {
	for _, entry := range n.Items {
		field, child := t.Field(entry.Key), t.Child(entry.Key)
		switch {
		case field != nil && (field.Default != "" || field.Discarded):
		case !entry.Known():
			most++
		case entry.Kind != syntax.Null || child == nil || child.Nullable:
			least, most = least+1, most+1
		}
	}
	for _, field := range t.Fields {
		if field.Default != "" && !field.Discarded {
			least, most = least+1, most+1
		}
	}
	if !n.Complete() || n == r.Object.Root {
		most = math.MaxInt64
	}
	return least, most
}

func (r *resource) checkRequiredKeys(n *syntax.Node, t *schema.Type) bool {
	sound := true
	for _, key := range t.Constraints.RequiredKeys {
		// A root always has apiVersion, kind and metadata on the server, whatever the language leaves out.
		entry := r.lookup.Get(n, key)
		if t.Field(key) == nil && (entry == nil || entry.Absent() && t.Shape == schema.Map && !t.Elem.Nullable) {
			r.Missing(n, key, "%s needs %s", r.Describe(n), syntax.Quote(key))
			sound = false
		}
	}
	return sound
}

func (r *resource) checkPattern(n *syntax.Node, t *schema.Type, compiled *compiled) bool {
	// A pattern that does not compile is the definition's mistake.
	if t.Constraints.Pattern == "" || compiled.pattern() == nil || compiled.pattern().MatchString(n.Text) {
		return true
	}
	if t.Shape == schema.IntOrString && compiled.pattern().MatchString("1.5Gi") && compiled.pattern().MatchString("100m") {
		r.Report(patternMismatch, n, "%s must be a quantity such as 100m, 2 or 512Mi, but is %s", r.Name(n), n.Show())
	} else {
		r.Report(patternMismatch, n, "%s is %s, which does not match the pattern %s",
			r.name(n), n.Show(), shortenMessage(t.Constraints.Pattern))
	}
	return false
}

func (r *resource) checkNumber(n *syntax.Node, c *schema.Constraints) bool {
	value, ok := n.Number()
	_, whole := n.Int()
	// The server cuts the fraction off a bound before it compares a whole number.
	held := func(bound *float64) float64 {
		if whole {
			return math.Trunc(*bound)
		}
		return *bound
	}
	var relation string
	var bound *float64
	switch {
	case !ok:
		return true
	case c.Minimum != nil && c.ExclusiveMinimum && value <= held(c.Minimum):
		relation, bound = "more than", c.Minimum
	case c.Minimum != nil && value < held(c.Minimum):
		relation, bound = "at least", c.Minimum
	case c.Maximum != nil && c.ExclusiveMaximum && value >= held(c.Maximum):
		relation, bound = "less than", c.Maximum
	case c.Maximum != nil && value > held(c.Maximum):
		relation, bound = "at most", c.Maximum
	case c.MultipleOf == nil:
		return true
	case held(c.MultipleOf) <= 0:
		r.Report(rules.OutOfRange, n, "the server refuses any whole number for %s, because its schema has multipleOf: %v",
			r.name(n), *c.MultipleOf)
		return false
	case validate.MultipleOf("", "", value, held(c.MultipleOf)) != nil:
		relation, bound = "a multiple of", c.MultipleOf
	default:
		return true
	}
	r.Report(rules.OutOfRange, n, "%s must be %s %s, but is %s",
		r.name(n), relation, strconv.FormatFloat(held(bound), 'f', -1, 64), n.Show())
	return false
}

// checkGeneratedName compares the name that the server would generate with the schema's limit on names.
func (r *resource) checkGeneratedName(meta *syntax.Node, t *schema.Type) {
	prefix, _ := meta.Get("generateName").Str()
	name := t.Child("name")
	if prefix == "" || !meta.Get("name").Empty() || name == nil || name.Constraints == nil || name.Constraints.MaxLength == nil {
		return
	}
	if length := int64(len(metadata.GeneratedName(prefix))); length > *name.Constraints.MaxLength {
		r.Report(rules.OutOfRange, meta.Get("generateName"), "the name can have at most %s, but the generated one has %d",
			rules.Plural(*name.Constraints.MaxLength, "character"), length)
	}
}
