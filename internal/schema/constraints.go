package schema

// Constraints are what a custom resource's schema demands beyond shape, enum and required fields.
type Constraints struct {
	Pattern string
	// Validations are the CEL rules on this value.
	Validations []Validation
}

// Validation is one CEL rule.
type Validation struct {
	Rule    string
	Message string
}
