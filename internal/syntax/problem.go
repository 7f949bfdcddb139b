package syntax

// The limits that every reader keeps, so that time and memory stay linear.
const (
	MaxFileSize = 64 << 20
	MaxDepth    = 500
	// MaxNodes bounds what aliases or reused constants may expand a document to.
	MaxNodes = 1_000_000
)

// Fault is the kind of mistake that a reader met.
type Fault uint8

// The kinds of problem.
const (
	Malformed Fault = iota
	DuplicateKey
	LostSeparator
	LimitExceeded
	// MergeClash is a merge key that overrides an entry written before it.
	MergeClash
	// Template is an unquoted "{{" in text that is not known to be a template.
	Template
	// PastedSpace is a no-break space where YAML needs an ordinary one.
	PastedSpace
	// PastedInValue is a typographic quote or no-break space that has become part of a key or value.
	PastedInValue
)

// RenderFirst opens every message about a template that nothing is known to render.
const RenderFirst = "this looks like a template, which Kubernetes cannot read; render it first"

// Problem is a mistake that a reader met and read past.
type Problem struct {
	Fault   Fault
	Span    Span
	Message string
	// Other is a second place that explains the problem, if any.
	Other Span
	// Fix repairs it in the most likely way, if FixTitle is set.
	Fix      []Edit
	FixTitle string
}
