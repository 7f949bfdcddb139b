package pulumi

import (
	"slices"
	"strconv"
	"strings"

	"pulumi-k8s-lsp/internal/rules"
	"pulumi-k8s-lsp/internal/schema"
	"pulumi-k8s-lsp/internal/syntax"
	"pulumi-k8s-lsp/internal/syntax/interpolation"
)

// pathOptions are the options that hold property paths.
var pathOptions = []string{"ignoreChanges", "replaceOnChanges", "hideDiffs"}

// propertyPath returns the path that an option's item holds, or nil.
func (r *Resource) propertyPath(item *syntax.Node) interpolation.Path {
	text, _ := item.Str()
	// An entry is translated only if all of it is one top-level name.
	if p := r.Program; p.idioms().respellsMappings && !strings.ContainsAny(text, ".[") {
		if field := p.respeltField(r.inputType(), text); field != nil {
			text = field.Name
		} else if r.inputType() == nil {
			text = p.apiName(text)
		}
	}
	path, _ := interpolation.ParsePath(text)
	return path
}

// mayIgnore reports whether ignoreChanges covers a field, or may.
func (r *Resource) mayIgnore(keys ...string) bool {
	return r.mayIgnoreSuch(func(path interpolation.Path) bool { return path.Covers(keys...) })
}

// maxIgnored bounds the paths that are compared for each finding. A longer list may cover anything.
const maxIgnored = 256

func (r *Resource) mayIgnoreSuch(covers func(interpolation.Path) bool) bool {
	list := r.Options.Get("ignoreChanges")
	return !list.Complete() || len(list.Elements()) > maxIgnored || slices.ContainsFunc(list.Elements(), func(item *syntax.Node) bool {
		return !item.Known() || covers(r.propertyPath(item))
	})
}

// mayIgnoreNode is mayIgnore for a value among the inputs. Any index stands for the item's own.
func (r *Resource) mayIgnoreNode(n *syntax.Node) bool {
	var above []*syntax.Node
	for ; n != nil && n.Container() != nil; n = n.Container() {
		above = append(above, n.Slot())
	}
	slices.Reverse(above)
	return r.mayIgnoreSuch(func(path interpolation.Path) bool {
		for i, step := range path {
			if i >= len(above) || step.Kind == interpolation.Key && step.Key != above[i].Key {
				return false
			}
		}
		return len(path) > 0
	})
}

// inputType returns the type of the resource's inputs, or nil.
func (r *Resource) inputType() *schema.Type {
	if r.Object == nil {
		return InputType(r.Token)
	}
	kind := r.Object.Schema
	if kind == nil {
		kind = r.Program.catalog.Kind(r.Object.APIVersion, r.Object.Kind)
	}
	if kind == nil {
		return nil
	}
	return kind.Type()
}

func (r *Resource) checkPaths(pass *rules.Pass) {
	for _, option := range pathOptions {
		eachItem(r.Options, func(item *syntax.Node) {
			text, known := item.Str()
			if !known {
				return
			}
			if _, err := interpolation.ParsePath(text); err != nil {
				finding := pass.ReportSpan(invalidPropertyPath, item, item.Mention(),
					"%s is no property path, which fails the run once this resource has a diff: %s", item.Show(), err.Message)
				repaired := strings.Trim(strings.NewReplacer("['", `["`, "']", `"]`, "[]", "[*]").Replace(text), ".")
				if _, err := interpolation.ParsePath(repaired); err == nil && repaired != "" {
					finding.Suggest("Change to "+repaired, item.Set(repaired))
				}
			} else if r.Object != nil {
				r.checkPath(pass, item, option)
			}
		}, option)
	}
}

func (r *Resource) checkPath(pass *rules.Pass, item *syntax.Node, option string) {
	path, root := r.propertyPath(item), r.inputType()
	reached, t := follow(root, path)
	if reached == len(path) {
		return
	}
	holder, effect := r.kind(), "this path has no effect"
	if reached > 0 {
		holder = path[:reached].String()
	}
	var problem string
	switch step := path[reached]; {
	case t.Shape == schema.List:
		if problem = holder + " is a list, which needs an index or [*]"; option == "ignoreChanges" {
			effect = "an update fails"
		}
	case t.Shape != schema.Object && t.Shape != schema.Map:
		problem = holder + " has nothing below it"
	case strings.Contains(step.Key, "*"):
		problem = "a * matches only as a whole step"
	case step.Kind == interpolation.Index:
		problem = holder + " is no list"
	default:
		problem = holder + " has no field " + syntax.Quote(step.Key)
	}
	if strings.HasPrefix(item.Text, "/") {
		problem = "steps are joined by dots"
	}
	meant := repairPath(root, path)
	if meant == "" {
		pass.ReportSpan(unmatchedPropertyPath, item, item.Mention(), "%s, so %s", problem, effect)
		return
	}
	pass.ReportSpan(unmatchedPropertyPath, item, item.Mention(), "%s, so %s; did you mean %s?", problem, effect, meant).
		Suggest("Change to "+meant, item.Set(meant))
}

// follow returns how many steps of a path fit a type, and the type at which the next one fails.
func follow(t *schema.Type, path interpolation.Path) (int, *schema.Type) {
	candidates := []*schema.Type{t}
	for i, step := range path {
		var next []*schema.Type
		add := func(t *schema.Type) {
			if !slices.Contains(next, t) {
				next = append(next, t)
			}
		}
		for _, t := range candidates {
			switch {
			case t == nil || t.Shape == schema.Any || t.Open && t.Field(step.Key) == nil:
				return len(path), nil
			case t.Shape == schema.List && step.Kind != interpolation.Key, t.Shape == schema.Map && step.Kind != interpolation.Index:
				add(t.Elem)
			case step.Kind == interpolation.Wildcard:
				for _, field := range t.Fields {
					add(field.Type)
				}
			case sdkField(t, step.Key) != nil:
				add(sdkField(t, step.Key).Type)
			case t.Shape == schema.Object && t.Elem != nil:
				add(t.Elem)
			}
		}
		if len(next) == 0 {
			if _, _, known := schema.FieldReleases(candidates[0].Name, step.Key); known {
				return len(path), nil
			}
			return i, candidates[0]
		}
		candidates = next
	}
	// A star inside a key is no pattern, so a key that holds one matches nothing.
	if last := len(path) - 1; last > 0 && strings.Contains(path[last].Key, "*") {
		return last, &schema.Type{Shape: schema.Object}
	}
	return len(path), nil
}

// maxRepairs bounds how many typos one path may have.
const maxRepairs = 6

// repairPath returns the path that was most likely meant, or "".
func repairPath(root *schema.Type, path interpolation.Path) string {
	if len(path) > syntax.MaxDepth {
		return ""
	}
	if text := path.String(); strings.HasPrefix(text, "/") {
		path, _ = interpolation.ParsePath(strings.ReplaceAll(text[1:], "/", "."))
	}
	path = slices.Clone(path)
	for range maxRepairs {
		reached, t := follow(root, path)
		if reached == len(path) {
			return path.String()
		}
		step := &path[reached]
		switch index, err := strconv.Atoi(step.Key); {
		case step.Kind != interpolation.Key:
			return ""
		case t.Shape == schema.List && err == nil:
			*step = interpolation.Step{Kind: interpolation.Index, Index: index}
		case t.Shape == schema.List:
			path = slices.Insert(path, reached, interpolation.Step{Kind: interpolation.Wildcard})
		case t.Shape == schema.Object:
			var names []string
			for _, field := range t.Fields {
				names = append(names, field.Name)
			}
			if step.Key = rules.Nearest(step.Key, names); step.Key == "" {
				return ""
			}
		default:
			// What is left is one key of a map, with dots in it.
			if _, holder := follow(root, append(slices.Clone(path[:max(reached-1, 0)]), interpolation.Step{Kind: interpolation.Index})); holder == nil || holder.Shape != schema.Map {
				return ""
			}
			for _, rest := range path[reached:] {
				path[reached-1].Key += "." + rest.Key
			}
			path = path[:reached]
		}
	}
	return ""
}
