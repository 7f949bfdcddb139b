package kustomize

import (
	"slices"
	"strconv"
	"strings"

	"pulumi-k8s-lsp/internal/rules"
	"pulumi-k8s-lsp/internal/schema"
	"pulumi-k8s-lsp/internal/syntax"
)

// step is one part of a path.
type step struct {
	key string
	at  syntax.Span
	// inList is set once a schema has shown that the key is a position.
	inList bool
}

// checkPointer returns the steps of a path if the schema has a type at its end.
func checkPointer(p *rules.Pass, pointer *syntax.Node, kind *schema.Kind) []step {
	steps, t, holder := stepsOf(pointer), kind.Type(), kind.Kind
	// above has the type that each earlier step was taken from.
	var above []*schema.Type
	for i, s := range steps {
		above = append(above, t)
		if t == nil || t.Shape == schema.Any || s.key == "" || strings.ContainsAny(s.key, "${") {
			return nil
		}
		var finding *rules.Finding
		switch _, err := strconv.Atoi(s.key); {
		case t.Shape == schema.List && (err == nil || s.key == "-"):
			steps[i].inList, t, holder = true, t.Elem, "an item of "+holder
		case t.Shape == schema.List:
			finding = p.ReportSpan(invalidPatch, pointer, s.at, `%s is a list, so the path needs a position or "-" here`, holder)
		case t.Shape != schema.Object && t.Shape != schema.Map:
			finding = p.ReportSpan(invalidPatch, pointer, s.at, `%s holds a single value, so the path cannot go on; write a "/" within a key as "~1"`, holder)
		case t.Field(s.key) != nil:
			t, holder = t.Field(s.key).Type, s.key
		case t.Shape == schema.Map || t.Open || t.Elem != nil:
			t, holder = t.Elem, syntax.Quote(s.key)
		default:
			finding = reportUnknownStep(p, pointer, steps[:i+1], above, holder)
			if kind.Pinned && (len(finding.Fixes) == 0 || slices.Contains(t.Former, s.key)) {
				finding.DowngradeFor(kind)
			}
		}
		if finding != nil {
			// Removing what the schema lacks may be the very repair that a base needs.
			if pointer.Key == "from" || pointer.Parent.Get("op").Equals("remove") {
				finding.As(rules.Warning)
			}
			return nil
		}
	}
	return steps
}

func reportUnknownStep(p *rules.Pass, pointer *syntax.Node, steps []step, above []*schema.Type, holder string) *rules.Finding {
	s, t := steps[len(steps)-1], above[len(steps)-1]
	if !strings.HasPrefix(pointer.Text, "/") {
		return p.Report(invalidPatch, pointer, `a path starts with "/"; kustomize ignores what stands before the first one`).
			Suggest("Add the slash", pointer.Set("/"+pointer.Text))
	}
	for i := len(steps) - 2; i >= 0; i-- {
		if above[i].Field(s.key) != nil {
			owner := strings.Join(strings.Split(pointer.Text, "/")[:i+1], "/")
			return p.ReportSpan(invalidPatch, pointer, s.at, "%s has no field %s; did you mean %s?", holder, syntax.Quote(s.key), syntax.Quote(owner+"/"+s.key))
		}
	}
	names := make([]string, len(t.Fields))
	for i, field := range t.Fields {
		names[i] = field.Name
	}
	nearest := rules.Nearest(s.key, names)
	if nearest == "" || s.at.Text() != s.key {
		return p.ReportSpan(invalidPatch, pointer, s.at, "%s has no field %s", holder, syntax.Quote(s.key))
	}
	return p.ReportSpan(invalidPatch, pointer, s.at, "%s has no field %s; did you mean %q?", holder, syntax.Quote(s.key), nearest).
		Suggest("Change to "+nearest, []syntax.Edit{s.at.Replace(nearest)})
}

// stepsOf splits a JSON pointer. Like kustomize, it ignores what precedes the first slash.
func stepsOf(pointer *syntax.Node) (steps []step) {
	text, _ := pointer.Str()
	if text == "" {
		return nil
	}
	unescape := strings.NewReplacer("~1", "/", "~0", "~")
	offset := strings.Index(pointer.Span.Text(), text)
	start, whole := pointer.Span.Start+offset, pointer.Span.FirstLine()
	for i, key := range strings.Split(text, "/") {
		at := whole
		if offset >= 0 && key != "" {
			at = at.Source.Span(start, start+len(key))
		}
		if start += len(key) + 1; i > 0 {
			steps = append(steps, step{key: unescape.Replace(key), at: at})
		}
	}
	return steps
}
