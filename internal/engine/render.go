package engine

import (
	"cmp"
	"context"
	"slices"

	"pulumi-k8s-lsp/internal/load"
	"pulumi-k8s-lsp/internal/load/pulumi"
	"pulumi-k8s-lsp/internal/rules"
	"pulumi-k8s-lsp/internal/secrecy"
	"pulumi-k8s-lsp/internal/syntax"
)

// What stands for a value that is not printed.
const (
	unknownValue = "<unknown>"
	maskedValue  = "<masked>"
)

// Rendering is the objects of a target, as JSON would hold them.
type Rendering struct {
	Objects []any
	// Failed, Refusal and Unread are the target's.
	Failed  bool
	Refusal string
	Unread  []rules.Unread
}

// Written returns a file's own objects as a target, whatever else includes it.
func (e *Engine) Written(known *Knowledge, file File) *load.Target {
	target := &load.Target{Path: file.Path}
	if len(file.Text) > syntax.MaxFileSize {
		return target
	}
	_, unit := e.soundObjects(known, file)
	target.Sensitive = unit.Sensitive
	target.Objects = slices.DeleteFunc(unit.Objects, func(object *rules.Object) bool {
		return object.Skip || object.Origin == rules.Tool || object.Kind == ""
	})
	return target
}

// Render returns a target's objects. It changes the target, which cannot be used again.
func (e *Engine) Render(ctx context.Context, known *Knowledge, target *load.Target, showSecrets bool) *Rendering {
	pulumi.FillNames(target)
	// Checks know what is secret, but change the trees that they get.
	roots := make([]*syntax.Node, len(target.Objects))
	for i, object := range target.Objects {
		roots[i] = object.Root.Clone()
	}
	names := make([]rules.TypeName, len(roots))
	for i, object := range target.Objects {
		names[i] = rules.TypeName{APIVersion: object.APIVersion, Kind: object.Kind}
	}
	p := printer{showSecrets: showSecrets, masked: map[syntax.Location]bool{}}
	if !showSecrets {
		for _, at := range e.CheckTarget(ctx, known, target, func(*rules.Object) {}).Masked {
			p.masked[at] = true
		}
	}
	rendering := &Rendering{Failed: target.Failed, Refusal: target.Refusal, Unread: target.Unread}
	for i, root := range roots {
		if names[i].Kind == "Secret" {
			for _, key := range [...]string{"data", "stringData"} {
				root.Entry(key).Visit(func(n *syntax.Node) { n.Mark(syntax.Sensitive) })
			}
		}
		if object, isMapping := p.value(root).(map[string]any); isMapping {
			// A program names these by its classes.
			object["apiVersion"], object["kind"] = cmp.Or(names[i].APIVersion, unknownValue), cmp.Or(names[i].Kind, unknownValue)
			rendering.Objects = append(rendering.Objects, object)
		}
	}
	return rendering
}

type printer struct {
	showSecrets bool
	masked      map[syntax.Location]bool
}

func (p printer) value(node *syntax.Node) any {
	switch {
	case !node.Known():
		return unknownValue
	case node.Kind == syntax.Mapping:
		entries := make(map[string]any, len(node.Items))
		for _, entry := range node.Items {
			entries[entry.Key] = p.value(entry)
		}
		return entries
	case node.Kind == syntax.List:
		items := make([]any, len(node.Items))
		for i, item := range node.Items {
			items[i] = p.value(item)
		}
		return items
	case p.showSecrets || node.Kind == syntax.Null:
		return node.Value()
	case node.Is(syntax.Sensitive|syntax.Secret) || p.masked[node.Span.Location()]:
		return maskedValue
	case node.Kind == syntax.String:
		return secrecy.Redact(node.Text)
	}
	return node.Value()
}
