package pulumi

import (
	"fmt"
	"strconv"
	"strings"

	"pulumi-k8s-lsp/internal/rules"
	"pulumi-k8s-lsp/internal/syntax"
	"pulumi-k8s-lsp/internal/syntax/interpolation"
	"pulumi-k8s-lsp/internal/syntax/script"
)

// expansion is what a node of an expanded YAML tree was made from. It is the node's Extra.Origin.
type expansion struct {
	// entry stands in the node's place in the document, and literal is where its value is spelt out, if anywhere.
	entry, literal *syntax.Node
	// variable is the one whose value the node is.
	variable *Definition
	flow     *flow
}

func expansionOf(n *syntax.Node) *expansion {
	if n == nil || n.Extra == nil {
		return nil
	}
	origin, _ := n.Extra.Origin.(*expansion)
	return origin
}

// writtenAs returns the node of the document that stands in an expanded node's place, or nil.
func writtenAs(n *syntax.Node) *syntax.Node {
	if origin := expansionOf(n); origin != nil {
		return origin.entry
	}
	return nil
}

// expand returns the value of an expression: a copy in which references and builtins are worked out.
func (r *yamlReader) expand(written *syntax.Node) *syntax.Node {
	if written == nil {
		return nil
	}
	n := r.unknown(written, syntax.Unknown, nil)
	// What is written in the document is within the reader's own limit, but a chain of variables is not.
	if r.depth > 4*syntax.MaxDepth || !written.Known() || r.standalone && written.IsAlias() {
		return n
	}
	r.depth++
	defer func() { r.depth-- }()
	switch {
	case written.Kind == syntax.String && strings.Contains(written.Text, "$"):
		return r.interpolate(written)
	case written.Kind == syntax.Mapping && len(written.Items) == 1 && strings.HasPrefix(strings.ToLower(written.Items[0].Key), "fn::"):
		return r.builtin(written, written.Items[0])
	}
	n.Kind, n.Style, n.Text = written.Kind, written.Style, written.Text
	n.Flags |= written.Flags & syntax.Open
	expansionOf(n).literal = written
	for _, item := range written.Items {
		value := r.expand(item)
		if strings.Contains(item.Key, "$") {
			key := r.interpolate(&syntax.Node{Kind: syntax.String, Text: item.Key, Span: item.KeySpan})
			if value.Key = key.Text; key.Kind != syntax.String {
				n.Flags |= syntax.Open
				continue
			}
		}
		if r.standalone && item.Is(syntax.Merged) {
			n.Flags |= syntax.Open
			continue
		}
		n.Add(value)
	}
	return n
}

func (r *yamlReader) interpolate(written *syntax.Node) *syntax.Node {
	parts, err := interpolation.Parse(written.Text)
	locator := interpolation.NewLocator(written)
	if err == nil && len(parts) == 1 && parts[0].Path != nil {
		return r.reference(written, parts[0].Path, locator.Span(parts[0].Start, parts[0].End))
	}
	var text strings.Builder
	var from *flow
	known := err == nil
	for _, part := range parts {
		if text.WriteString(part.Text); part.Path == nil {
			continue
		}
		at := locator.Span(part.Start, part.End)
		value := r.reference(written, part.Path, at)
		if inner := r.deepFlowOf(value); inner != nil {
			inner.carrier = at
			from = from.join(inner)
		}
		// Large numbers print with an exponent.
		number, whole := value.Int()
		if piece := value.Text; (value.Kind == syntax.String || whole && number >= 0 && number < 100_000) && text.Len()+len(piece) < maxInterpolated {
			text.WriteString(piece)
		} else {
			known = false
		}
	}
	if err != nil && r.standalone {
		at := locator.Span(err.Start, err.End).FirstLine()
		r.note(nil, func(pass *rules.Pass) {
			pass.ReportAt(unknownReference, at.Location(), `Pulumi reads "${" as the start of a reference, and %s; write "$${" to keep it as text`, err.Message).
				Suggest("Escape it", escapeReference(at))
		})
	}
	n := r.unknown(written, syntax.String, from)
	if expansionOf(n).literal = written; known {
		n.Kind, n.Style, n.Text = syntax.String, written.Style, text.String()
	}
	return n
}

// maxInterpolated bounds a string that variables may double again and again.
const maxInterpolated = 1 << 12

// builtin returns the result of the function that is the one entry of written.
func (r *yamlReader) builtin(written, call *syntax.Node) *syntax.Node {
	argument := r.expand(call)
	kind := syntax.Unknown
	switch name := strings.ToLower(call.Key)[len("fn::"):]; name {
	case "secret":
		return r.place(argument, written, &flow{secret: true})
	case "unsecret":
		n := r.place(argument, written, nil)
		n.Visit(func(part *syntax.Node) {
			revealed := *expansionOf(part)
			revealed.flow = revealed.flow.reveal()
			part.Extra.Origin, part.Flags = &revealed, part.Flags&^syntax.Secret
		})
		return n
	case "select":
		if pair := argument.Elements(); len(pair) == 2 {
			if index, known := pair[0].Int(); known {
				item, above := r.step(pair[1], strconv.FormatInt(index, 10), nil)
				return r.place(item, written, above)
			}
		}
	case "join", "tojson", "tobase64", "frombase64", "sha1", "readfile", "filebase64", "filebase64sha256":
		kind = syntax.String
	case "pulumiresourcename", "pulumiresourcetype":
		return r.unknown(written, syntax.String, nil)
	case "split":
		kind = syntax.List
	case "length":
		kind = syntax.Int
	case "singleornone":
	default:
		// What a provider's function returns is not known, nor whether it is secret.
		return r.unknown(written, kind, r.deepFlowOf(argument).reveal())
	}
	return r.unknown(written, kind, r.deepFlowOf(argument))
}

// unknown returns a value that stands in entry's place.
func (r *yamlReader) unknown(entry *syntax.Node, kind syntax.Kind, from *flow) *syntax.Node {
	n := &syntax.Node{
		Span: entry.Span, Key: entry.Key, KeySpan: entry.KeySpan, Flags: entry.Flags & syntax.Sensitive,
		Extra: &syntax.Extra{Type: kind, Dialect: yamlDialect{r}, Origin: &expansion{entry: entry, flow: from}},
	}
	if from != nil && from.secret {
		n.Flags |= syntax.Secret
	}
	return n
}

// place returns a copy of a value that stands where written does, with a further flow if any.
func (r *yamlReader) place(value, written *syntax.Node, more *flow) *syntax.Node {
	own := r.flowOf(value)
	if more != nil {
		own = own.join(more)
	}
	n := r.unknown(written, value.Extra.Type, own)
	expansionOf(n).literal, n.Extra.RefersTo = expansionOf(value).literal, value.Extra.RefersTo
	if !value.Known() {
		return n
	}
	n.Kind, n.Style, n.Text, n.Span, n.Extra.Written = value.Kind, value.Style, value.Text, value.Span, written.Span
	n.Flags |= value.Flags
	r.copyItems(n, value, written, r.depth)
	return n
}

func (r *yamlReader) copyItems(into, from, written *syntax.Node, depth int) {
	for _, item := range from.Items {
		if !r.grow(written, depth) {
			into.Flags |= syntax.Open
			return
		}
		copied, extra := *item, *item.Extra
		copied.Items, copied.Extra = nil, &extra
		into.Add(&copied)
		r.copyItems(&copied, item, written, depth+1)
	}
}

// grow counts a node against the limits, and reports whether it is within them.
func (r *yamlReader) grow(at *syntax.Node, depth int) bool {
	if r.nodes++; r.nodes <= syntax.MaxNodes && depth <= syntax.MaxDepth {
		return true
	}
	if len(r.problems) == 0 {
		problem := script.TooDeep(at.Heading())
		if depth <= syntax.MaxDepth {
			problem.Message = fmt.Sprintf("variables expand this program beyond the limit of %d nodes", syntax.MaxNodes)
		}
		r.problems = append(r.problems, *problem)
	}
	return false
}

// deepFlowOf returns the flow of a value that is built from all of n, or nil.
func (r *yamlReader) deepFlowOf(n *syntax.Node) (all *flow) {
	n.Visit(func(part *syntax.Node) { all = all.join(r.flowOf(part)) })
	return all
}
