// Package conform checks a tree against a JSON Schema, and says what does not
// conform at the exact span and in our own words. It is silent on unknown values.
//
// It knows nothing of where schemas come from, and fetches nothing by itself.
package conform

import (
	"embed"
	"errors"
	"fmt"
	"io"
	"strings"
	"sync"

	"github.com/santhosh-tekuri/jsonschema/v5"

	"pulumi-k8s-lsp/internal/rules"
	"pulumi-k8s-lsp/internal/syntax"
)

// Mismatch is the rule of a value that a JSON Schema, or a CRD's allOf, anyOf, oneOf or not, refuses.
var Mismatch = &rules.Rule{ID: "schema-mismatch", Group: rules.Structure, Severity: rules.Error}

// Unavailable is the rule of a schema that cannot be loaded or followed. Its page is in package external.
var Unavailable = &rules.Rule{ID: "schema-unavailable", Group: rules.Structure, Severity: rules.Info}

//go:embed pages
var pages embed.FS

// Set holds the rule. It has no checks.
var Set = rules.Set{Rules: []*rules.Rule{Mismatch}, Pages: pages}

// Schema is a compiled JSON Schema. It is safe for concurrent use.
type Schema struct {
	root *jsonschema.Schema
	// parts finds the subschema that an error names.
	parts         map[string]*jsonschema.Schema
	defaultsApply bool

	mu    sync.Mutex // guards steps
	steps int
}

// Options say how to read a schema.
type Options struct {
	// Draft applies to a schema that names none.
	Draft *jsonschema.Draft
	// Load returns the JSON at an absolute URL, for the schema and its references.
	Load func(url string) (string, error)
	// Formats replaces the library's checks of the named formats.
	Formats map[string]func(any) bool
	// DefaultsApply lets a required key be absent if it has a default.
	DefaultsApply bool
}

// Compile reads the schema at an absolute URL.
func Compile(url string, options Options) (schema *Schema, err error) {
	// The library panics on some malformed schemas that their metaschema lets through.
	defer func() {
		if cause := recover(); cause != nil {
			schema, err = nil, fmt.Errorf("malformed schema: %v", cause)
		}
	}()
	schema = &Schema{parts: map[string]*jsonschema.Schema{}, defaultsApply: options.DefaultsApply}
	compiler := jsonschema.NewCompiler()
	compiler.Draft, compiler.ExtractAnnotations = options.Draft, true
	compiler.LoadURL = func(url string) (io.ReadCloser, error) {
		text, err := options.Load(url)
		return io.NopCloser(strings.NewReader(text)), err
	}
	for name, holds := range options.Formats {
		compiler.Formats[name] = holds
	}
	compiler.RegisterExtension("steps", nil, stepCounter{schema})
	schema.root, err = compiler.Compile(url)
	if isLoop(err) {
		return nil, errLoop
	} else if err != nil {
		return nil, err
	}
	schema.index(schema.root)
	return schema, nil
}

// Check reports where value, which is what node stands for, does not conform.
// It returns whether it knows of no mistake.
func (s *Schema) Check(p *rules.Pass, node *syntax.Node, value any) bool {
	err := s.validate(value)
	if errors.Is(err, errTooManySteps) {
		p.ReportKey(Mismatch, node, "this was not checked: its schema takes more than %d steps", maxSteps).As(rules.Warning)
	} else if isLoop(err) {
		// The library sees a loop across files only when a value runs into it.
		p.ReportKey(Unavailable, node, "this was not checked against its schema: %v", errLoop)
	}
	var refusal *jsonschema.ValidationError
	if !errors.As(err, &refusal) {
		return true
	}
	problems := (&explainer{p: p, schema: s, root: node, settled: node.Settled()}).explain(refusal)
	seen := map[syntax.Span]bool{}
	for _, problem := range problems {
		if seen[problem.at] {
			continue
		}
		seen[problem.at] = true
		finding := p.ReportSpan(Mismatch, problem.node, problem.at, "%s", problem.message)
		finding.IsLack = problem.keyword == "required"
		finding.Suggest("Change to "+problem.nearest, problem.edits)
	}
	return len(problems) == 0
}

// maxSteps bounds one validation, since references can make it exponential.
const maxSteps = 1_000_000

var (
	errTooManySteps = errors.New("too many steps")
	errLoop         = errors.New("its references form an endless loop")
)

func isLoop(err error) bool { return err != nil && errors.As(err, new(jsonschema.InfiniteLoopError)) }

func (s *Schema) validate(value any) (err error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	defer func() {
		if s.steps > maxSteps && recover() != nil {
			err = errTooManySteps
		}
	}()
	s.steps = 0
	return s.root.Validate(value)
}

// stepCounter joins every subschema. The library offers no way to stop but a panic.
type stepCounter struct{ schema *Schema }

func (c stepCounter) Compile(jsonschema.CompilerContext, map[string]any) (jsonschema.ExtSchema, error) {
	return c, nil
}

func (c stepCounter) Validate(jsonschema.ValidationContext, any) error {
	c.schema.steps++
	if c.schema.steps > maxSteps {
		panic(errTooManySteps)
	}
	return nil
}

func (s *Schema) index(parts ...*jsonschema.Schema) {
	for _, part := range parts {
		if part == nil || s.parts[part.Location] != nil {
			continue
		}
		s.parts[part.Location] = part
		s.index(part.Ref, part.RecursiveRef, part.DynamicRef, part.Not, part.If, part.Then, part.Else, part.Contains,
			part.PropertyNames, part.UnevaluatedProperties, part.Items2020, part.UnevaluatedItems)
		for _, list := range [][]*jsonschema.Schema{part.AllOf, part.AnyOf, part.OneOf, part.PrefixItems} {
			s.index(list...)
		}
		for _, named := range []map[string]*jsonschema.Schema{part.Properties, part.DependentSchemas} {
			for _, child := range named {
				s.index(child)
			}
		}
		for _, child := range part.PatternProperties {
			s.index(child)
		}
		mixed := []any{part.Items, part.AdditionalItems, part.AdditionalProperties}
		for _, dependency := range part.Dependencies {
			mixed = append(mixed, dependency)
		}
		for _, child := range mixed {
			switch child := child.(type) {
			case *jsonschema.Schema:
				s.index(child)
			case []*jsonschema.Schema:
				s.index(child...)
			}
		}
	}
}
