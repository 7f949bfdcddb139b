package custom

import (
	"errors"
	"regexp"
	"sync"

	"github.com/santhosh-tekuri/jsonschema/v5"

	"pulumi-k8s-lsp/internal/rules/conform"
	"pulumi-k8s-lsp/internal/schema"
)

// compiled holds one type's compiled constraints. Each part is compiled on first use.
type compiled struct {
	pattern func() *regexp.Regexp
	logic   func() *conform.Schema
	rules   []func() *rule
	view    *view
}

func compiledOf(t *schema.Type) *compiled {
	return t.Constraints.Compiled(func() any {
		c := &compiled{
			pattern: sync.OnceValue(func() *regexp.Regexp { return compilePattern(t.Constraints.Pattern).regexp }),
			logic:   sync.OnceValue(func() *conform.Schema { return compileLogic(t.Constraints.Logic) }),
		}
		for _, validation := range t.Constraints.Validations {
			c.rules = append(c.rules, sync.OnceValue(func() *rule { return compileRule(t, validation) }))
		}
		if c.rules != nil {
			c.view = newView(t)
		}
		return c
	}).(*compiled)
}

type pattern struct {
	regexp *regexp.Regexp
	err    error
}

// patterns is shared because one pattern, such as a quantity's, recurs throughout most CRDs.
var patterns memo[pattern]

func compilePattern(text string) pattern {
	return patterns.get(text, func(text string) pattern {
		compiled, err := regexp.Compile(text)
		return pattern{compiled, err}
	})
}

// compileLogic compiles a value's allOf, anyOf, oneOf and not. It returns nil if there are none, or they are malformed.
func compileLogic(text string) *conform.Schema {
	if text == "" {
		return nil
	}
	const address = "crd:///logic.json"
	load := func(url string) (string, error) {
		if url != address {
			return "", errors.New("a CRD cannot refer to other schemas")
		}
		return text, nil
	}
	logic, _ := conform.Compile(address, conform.Options{Draft: jsonschema.Draft4, Formats: FormatChecks(), Load: load})
	return logic
}

// FormatChecks gives the formats of JSON Schema and of Kubernetes the meanings that the server gives them.
func FormatChecks() map[string]func(any) bool {
	checks := map[string]func(any) bool{}
	add := func(format string) {
		checks[format] = func(value any) bool {
			text, ok := value.(string)
			return !ok || hasFormat(text, format, schema.Oldest)
		}
	}
	for format := range jsonschema.Formats {
		add(format)
	}
	for format := range formats {
		add(format)
	}
	return checks
}
