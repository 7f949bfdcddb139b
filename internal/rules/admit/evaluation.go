package admit

import (
	"errors"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/google/cel-go/cel"
	"github.com/google/cel-go/common/types"
	"github.com/google/cel-go/common/types/ref"
	"github.com/google/cel-go/common/types/traits"
	admission "k8s.io/api/admissionregistration/v1"
	"k8s.io/apiserver/pkg/cel/environment"

	"pulumi-k8s-lsp/internal/index"
	"pulumi-k8s-lsp/internal/rules/apiserver/expression"
	"pulumi-k8s-lsp/internal/rules/stored"
	"pulumi-k8s-lsp/internal/schema"
	"pulumi-k8s-lsp/internal/syntax"
)

// evaluation runs the expressions of one policy on one object.
type evaluation struct {
	release schema.Release
	inputs  map[string]any
	// variables are the policy's expressions, by name.
	variables map[string]string
}

// unknownValue stands for a value that is not certain. CEL's logic passes it on as it does an error, unless the rest settles the outcome.
func unknownValue() ref.Val { return types.NewErr("not known") }

// addedToPods are the fields of a Pod's spec that admission plugins fill in or add to.
var addedToPods = strings.Fields("serviceAccountName tolerations priority preemptionPolicy enableServiceLinks imagePullSecrets overhead")

func (r request) newEvaluation(variables []admission.Variable, parameters any) *evaluation {
	kind := r.Object.Schema
	object, _ := stored.Value(r.Object.Root, kind.Type()).(map[string]any)
	if object == nil {
		object = map[string]any{stored.Others: stored.Unknown{}}
	}
	object["apiVersion"], object["kind"], object["status"] = r.Object.APIVersion, r.Object.Kind, stored.Unknown{}
	r.addClusterChoices(object)
	var namespace any = stored.Unknown{}
	if labels := r.namespaceLabels(); r.namespace != "" {
		known := map[string]any{}
		for _, label := range labels.Items {
			known[label.Key] = label.Value
		}
		if labels.Open {
			known[stored.Others] = stored.Unknown{}
		}
		namespace = map[string]any{
			"metadata":    map[string]any{"name": r.namespace, "labels": known, stored.Others: stored.Unknown{}},
			stored.Others: stored.Unknown{},
		}
	}
	asked := map[string]any{
		"operation": "CREATE", "name": stored.At(object, "metadata", "name"),
		"namespace": stored.At(object, "metadata", "namespace"), stored.Others: stored.Unknown{},
		"kind":     map[string]any{"group": kind.Group, "version": kind.Version, "kind": kind.Kind},
		"resource": map[string]any{"group": kind.Group, "version": kind.Version, "resource": kind.Plural},
	}
	e := &evaluation{release: r.Release, variables: map[string]string{}}
	values := map[string]any{}
	e.inputs = map[string]any{
		"object": valueOf(object), "oldObject": types.NullValue, "params": valueOf(parameters),
		"namespaceObject": valueOf(namespace), "request": valueOf(asked), "variables": values,
	}
	for _, variable := range variables {
		e.variables[variable.Name], values[variable.Name] = variable.Expression, e.run(variable.Expression)
	}
	return e
}

// addClusterChoices makes unknown what the deploying tool, or an admission plugin, may add to an object.
func (r request) addClusterChoices(object map[string]any) {
	unknown := func(holder any, keys ...string) {
		if mapping, isMapping := holder.(map[string]any); isMapping {
			for _, key := range keys {
				if _, isScalar := mapping[key].(string); !isScalar {
					mapping[key] = stored.Unknown{}
				}
			}
		}
	}
	unknown(object["metadata"], "name", "namespace")
	switch spec := object["spec"]; r.Object.Kind {
	case "Pod":
		unknown(spec, addedToPods...)
		stored.FillRequests(spec)
		if len(r.inNamespace(r.index, index.LimitRange)) > 0 {
			for _, container := range stored.Containers(spec) {
				unknown(container, "resources")
			}
		}
	case index.Claim.Kind:
		unknown(spec, "storageClassName")
	case index.Secret.Kind:
		unknown(object, "data", "stringData")
	case index.Namespace.Kind:
		if metadata, isMapping := object["metadata"].(map[string]any); isMapping {
			metadata["labels"] = stored.WithDefaults(metadata["labels"], map[string]any{namespaceNameLabel: metadata["name"]})
		}
	}
}

// valueOf converts a stored value, so that any use of what is unknown in it is doubtful.
func valueOf(value any) ref.Val {
	switch value := value.(type) {
	case stored.Quantity:
		return types.String(value)
	case stored.Unknown:
		return unknownValue()
	case []any:
		items := make([]ref.Val, len(value))
		for i, item := range value {
			items[i] = valueOf(item)
			if types.IsError(items[i]) {
				return unknownValue()
			}
		}
		return types.NewRefValList(types.DefaultTypeAdapter, items)
	case map[string]any:
		entries, isPartial := make(map[ref.Val]ref.Val, len(value)), false
		for key, entry := range value {
			entries[types.String(key)], isPartial = valueOf(entry), isPartial || entry == any(stored.Unknown{})
		}
		mapping := types.NewRefValMap(types.DefaultTypeAdapter, entries)
		if isPartial {
			return partialMap{mapping, value[stored.Others] != nil}
		}
		return mapping
	}
	return types.DefaultTypeAdapter.NativeToValue(value)
}

// partialMap is a mapping with unknown entries. It answers for its known keys, and is doubtful as a whole.
type partialMap struct {
	traits.Mapper
	isOpen bool
}

// errUnknown ends an evaluation, since CEL has no way to doubt the presence of a key or the length of a loop.
var errUnknown = errors.New("not known")

func (m partialMap) Find(key ref.Val) (ref.Val, bool) {
	value, found := m.Mapper.Find(key)
	if found && types.IsError(value) || !found && m.isOpen {
		panic(errUnknown)
	}
	return value, found
}

func (m partialMap) Get(key ref.Val) ref.Val {
	if value, found := m.Find(key); found {
		return value
	}
	return unknownValue()
}

func (m partialMap) Contains(key ref.Val) ref.Val {
	_, found := m.Find(key)
	return types.Bool(found)
}

func (partialMap) Iterator() traits.Iterator { panic(errUnknown) }
func (partialMap) Size() ref.Val             { panic(errUnknown) }
func (partialMap) Equal(ref.Val) ref.Val     { panic(errUnknown) }

var (
	environments expression.PerRelease[*cel.Env]
	// programs holds each compiled expression, or nil, by programKey.
	programs sync.Map
)

type programKey struct {
	release schema.Release
	text    string
}

// compile returns nil for an expression that is wrong, or that needs the authorizer.
func compile(release schema.Release, text string) cel.Program {
	known, found := programs.Load(programKey{release, text})
	if !found {
		env := environments.Get(release, func(base *environment.EnvSet) *cel.Env {
			var options []cel.EnvOption
			for _, name := range [...]string{"object", "oldObject", "params", "namespaceObject", "request", "variables"} {
				options = append(options, cel.Variable(name, cel.DynType))
			}
			// Declaring variables cannot fail.
			env, _ := base.StoredExpressionsEnv().Extend(options...)
			return env
		})
		if checked, issues := env.Compile(text); issues.Err() == nil {
			known, _ = env.Program(checked)
		}
		programs.Store(programKey{release, text}, known)
	}
	program, _ := known.(cel.Program)
	return program
}

// run is doubtful where the server would fail too, since a default that is not known here may prevent that.
func (e *evaluation) run(text string) ref.Val {
	if program := compile(e.release, text); program != nil {
		// The library turns a panic into an error.
		if result, _, err := program.Eval(e.inputs); err == nil {
			return result
		}
	}
	return unknownValue()
}

// evaluate returns a boolean or a string, or nil if the outcome is neither or is not certain.
func (e *evaluation) evaluate(text string) any {
	if result := e.run(text); result.Type() == types.BoolType || result.Type() == types.StringType {
		return result.Value()
	}
	return nil
}

var (
	objectPath   = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`\bobject((?:\.\??\w+)+)`) })
	variableName = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`\bvariables\.(\w+)`) })
)

// subject returns the deepest node that an expression, or a variable in it, names.
func (e *evaluation) subject(root *syntax.Node, text string) *syntax.Node {
	for _, found := range variableName().FindAllStringSubmatch(text, -1) {
		text += " " + e.variables[found[1]]
	}
	nodes := []*syntax.Node{root}
	for _, found := range objectPath().FindAllStringSubmatch(text, -1) {
		nodes = append(nodes, stored.Follow(root, strings.FieldsFunc(found[1], func(c rune) bool { return c == '.' || c == '?' })))
	}
	return slices.MaxFunc(nodes, func(a, b *syntax.Node) int { return len(a.PathFrom(root)) - len(b.PathFrom(root)) })
}
