package schema

import "sync"

// Constraints are what a custom resource's schema requires beyond shape, enum
// and required fields. A nil bound is no bound.
type Constraints struct {
	// Pattern is in Go's syntax, and unanchored.
	Pattern              string
	MinLength, MaxLength *int64

	Minimum, Maximum                   *float64
	ExclusiveMinimum, ExclusiveMaximum bool
	MultipleOf                         *float64

	MinItems, MaxItems           *int64
	MinProperties, MaxProperties *int64
	// RequiredKeys are the required keys that are not among the type's Fields.
	RequiredKeys []string

	// Default is the JSON that replaces a null list item or map value, or "".
	Default string
	// Logic is a JSON Schema with the value's allOf, anyOf, oneOf and not, and
	// with an enum that Type.Enum cannot spell. It is "" if there are none.
	Logic string
	// Validations are the CEL rules on this value.
	Validations []Validation

	once     sync.Once
	compiled any
}

// Validation is one CEL rule.
type Validation struct {
	Rule              string
	Message           string
	MessageExpression string
	// FieldPath leads from the value to the field that a failure is about.
	FieldPath string
	// OptionalOldSelf runs a rule that mentions oldSelf on a new object too.
	OptionalOldSelf bool
}

// Compiled returns what compile gave on the first call. It lets the package that
// enforces constraints keep its programs for exactly as long as the schema lives.
func (c *Constraints) Compiled(compile func() any) any {
	c.once.Do(func() { c.compiled = compile() })
	return c.compiled
}

// constrain returns the type's constraints, adding them if needed. It is for
// types that are still being built.
func (t *Type) constrain() *Constraints {
	if t.Constraints == nil {
		t.Constraints = &Constraints{}
	}
	return t.Constraints
}
