package structure

import (
	"encoding/base64"
	"math"
	"slices"
	"strconv"
	"strings"
	"time"

	"k8s.io/apimachinery/pkg/api/resource"

	"pulumi-k8s-lsp/internal/rules"
	"pulumi-k8s-lsp/internal/schema"
	"pulumi-k8s-lsp/internal/syntax"
)

// checkScalar judges a scalar of the right shape.
func checkScalar(p *rules.Pass, at rules.Typed) {
	node, t := at.Node, at.Type
	// A Go type cannot tell an empty string from an absent one, so that selects the default.
	if len(t.Enum) > 0 && !at.Dropped && (node.Text != "" || !at.Decoded) && !isListed(node, t) {
		p.NotOneOf(node, t.Enum)
		return
	}
	switch {
	case node.Kind != syntax.String:
		checkRange(p, at)
	case t.Shape == schema.Quantity:
		checkQuantity(p, node)
	case !at.Decoded:
	case t.Format == "byte":
		checkBase64(p, node)
	case t.Format == "date-time":
		checkTime(p, node, time.RFC3339, "2024-01-31T12:00:00Z")
	case t.Format == "date-time-micro":
		checkTime(p, node, "2006-01-02T15:04:05.000000Z07:00", "2024-01-31T12:00:00.000000Z")
	case t.Format == "duration":
		if _, err := time.ParseDuration(node.Text); err != nil {
			p.Report(rules.InvalidValue, node, "%s must be a duration such as 1h30m, but is %s", p.Name(node), node.Show())
		}
	}
}

// isListed compares as the server does, which converts a number to the type of each
// allowed value in turn, and so lets 1.5 pass for 1.
func isListed(node *syntax.Node, t *schema.Type) bool {
	number, ok := node.Number()
	if !ok || t.Shape != schema.Number {
		return slices.Contains(t.Enum, node.Text)
	}
	return slices.ContainsFunc(t.Enum, func(text string) bool {
		allowed, err := strconv.ParseFloat(text, 64)
		return err == nil && (allowed == number || allowed == math.Trunc(number))
	})
}

func checkRange(p *rules.Pass, at rules.Typed) {
	node, t := at.Node, at.Type
	if t.Shape != schema.Integer && t.Shape != schema.IntOrString {
		return
	}
	low, high := int64(math.MinInt64), int64(math.MaxInt64)
	if t.Format == "int32" || t.Shape == schema.IntOrString && at.Decoded {
		low, high = math.MinInt32, math.MaxInt32
	}
	if value, ok := node.Int(); !ok || value < low || value > high {
		bound, limit := "most", high
		if strings.HasPrefix(node.Text, "-") {
			bound, limit = "least", low
		}
		finding := p.Report(rules.OutOfRange, node, "%s must be at %s %d, but is %s", p.Name(node), bound, limit, node.Show())
		// The server holds a custom resource's number to its format only while it checks another bound.
		if c := t.Constraints; ok && !at.Decoded && (c == nil || c.Minimum == nil && c.Maximum == nil && c.MultipleOf == nil) {
			finding.As(rules.Warning).Message += "; the server may store it, but its controller cannot read it"
		}
	}
}

func checkQuantity(p *rules.Pass, node *syntax.Node) {
	// The server trims the JSON text, in which tabs and line breaks are escapes.
	text := strings.Trim(node.Text, " ")
	if isQuantity(text) {
		return
	}
	number := strings.TrimRight(text, " abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ")
	unit := strings.ToLower(strings.TrimSpace(text[len(number):]))
	meant := ""
	switch bare := strings.TrimSuffix(strings.TrimSuffix(unit, "b"), "i"); {
	case unit == "ms" || unit == "m" || strings.HasPrefix(unit, "milli"):
		meant = number + "m"
	case len(bare) == 1 && strings.Contains("kmgtpe", bare):
		meant = number + strings.ToUpper(bare) + "i"
	}
	if meant == "" || number == "" || !isQuantity(meant) {
		p.Report(invalidQuantity, node, "%s is not a quantity; write a number and a unit such as m, k, M, G, Ki, Mi or Gi", node.Show())
		return
	}
	p.Report(invalidQuantity, node, "%s is not a quantity; did you mean %q?", node.Show(), meant).SuggestValue(node, meant)
}

func isQuantity(text string) bool {
	// The parser would spend minutes on a huge number, so one is taken on trust, with any unit.
	const numerals = "0123456789.+-eE"
	exponent := strings.LastIndexAny(text, "eE")
	if len(text) > 1000 && strings.Trim(text[:len(text)-len("Mi")], numerals) == "" ||
		exponent >= 0 && len(text)-exponent > 5 && strings.Trim(text, numerals) == "" {
		return true
	}
	_, err := resource.ParseQuantity(text)
	return err == nil
}

func checkBase64(p *rules.Pass, node *syntax.Node) {
	if _, err := base64.StdEncoding.DecodeString(node.Text); err == nil {
		return
	}
	advice := "encode it"
	if _, err := base64.StdEncoding.DecodeString(strings.ReplaceAll(node.Text, " ", "")); err == nil {
		advice = "remove its spaces if it is encoded already, or encode it"
	}
	if p.Object.Kind == "Secret" {
		advice += ", or put plain text under " + p.Spell(p.Object.Root, "stringData")
	}
	p.Report(invalidBase64, node, "the value of %s is not padded base64; %s", p.Name(node), advice)
}

func checkTime(p *rules.Pass, node *syntax.Node, layout, example string) {
	if _, err := time.Parse(layout, node.Text); err != nil {
		p.Report(rules.InvalidValue, node, "%s must be a time such as %s, but is %s", p.Name(node), example, node.Show())
	}
}
