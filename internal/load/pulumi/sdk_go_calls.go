package pulumi

import (
	"slices"
	"strings"

	"pulumi-k8s-lsp/internal/syntax"
	"pulumi-k8s-lsp/internal/syntax/golang"
	"pulumi-k8s-lsp/internal/syntax/script"
)

func (goSDK) call(h *host, call *script.Call) *script.Value {
	pkg, path := libraryOf(call.Callee)
	if pkg == "" {
		return h.goMethod(call)
	}
	name, first := path[len(path)-1], call.Arg(0, "").Value
	class, isConstructor := strings.CutPrefix(name, "New")
	switch {
	case call.New:
		return h.tagArgs(call, pkg, path)
	case pkg == "pulumi" && path[0] == "config":
		if name == "New" {
			return &script.Value{Tag: configTag{}}
		}
		return goConfigValue(name)
	case pkg == "pulumi":
		return goCoreCall(call, name)
	case isConstructor && class != "":
		token := h.tokenOf(pkg, append(slices.Clone(path[:len(path)-1]), class))
		resource := h.construct(call, token, arguments{call.Arg(1, ""), call.Arg(2, ""), goOptions(call, 3)})
		return script.Results(resource, &script.Value{})
	case len(call.Args.Entries) == 1 && (strings.HasSuffix(name, "Ptr") || goSDK{}.shape(call.Callee.Path) != ""):
		return first
	}
	return h.libraryCall(call, pkg, path)
}

// goConfigValue returns nil for the functions that fill their argument or give an error too.
func goConfigValue(function string) *script.Value {
	if strings.HasPrefix(function, "Try") || strings.HasSuffix(function, "Object") {
		return nil
	}
	value := configValue(golang.Camel(function))
	// What is not set gives a zero value.
	value.Optional = false
	return value
}

var goScalars = map[string]syntax.Kind{"String": syntax.String, "ID": syntax.String, "Int": syntax.Int, "Bool": syntax.Bool, "Float64": syntax.Unknown}

// goCoreCall returns the result of a call into Pulumi's own package.
func goCoreCall(call *script.Call, name string) *script.Value {
	first := call.Arg(0, "").Value
	if name == "NewFileAsset" {
		return &script.Value{Tag: assetTag{first}}
	}
	if kind, isScalar := goScalars[strings.TrimSuffix(strings.TrimSuffix(name, "Ptr"), "Ref")]; isScalar {
		if first.Kind == script.Unknown && first.Type == syntax.Unknown {
			return &script.Value{Type: kind, From: first}
		}
		return first
	}
	switch name {
	case "Run", "RunErr":
		call.Now(first, &script.Value{})
	case "ToSecret":
		return secretOutput(first)
	case "Unsecret":
		return revealedOutput(first)
	case "Any", "ToOutput":
		return script.Defer(first)
	case "Sprintf":
		return script.Defer(call.Printf(), call.Args)
	case "JSONMarshal":
		return script.Defer(script.Typed(syntax.String), call.Args)
	case "All", "JSONUnmarshal":
		return script.Defer(&script.Value{}, call.Args)
	case "Composite":
		return goOptions(call, 0).Value
	case "Providers":
		return goOption("providers", script.Entry{Value: call.Args, Written: call.Span})
	}
	if key, isOption := goOptionKeys[name]; isOption {
		return goOption(key, *call.Arg(0, ""))
	}
	if strings.HasSuffix(name, "Map") || strings.HasSuffix(name, "Array") || strings.HasSuffix(name, "FromPtr") {
		return first
	}
	return &script.Value{}
}

// goOptionKeys gives the option that each function sets.
var goOptionKeys = func() map[string]string {
	keys := map[string]string{"DependsOnInputs": "dependsOn", "ProviderMap": "providers", "Timeouts": "customTimeouts"}
	for _, option := range append([]string{"transformations", "transforms"}, Options...) {
		keys[golang.Name(option)] = option
	}
	return keys
}()

func goOption(key string, given script.Entry) *script.Value {
	option := &script.Value{Kind: script.Object, Tag: optionsTag{}}
	if given.Written.Source == nil {
		option.Open = true
	} else {
		option.Set(key, given)
	}
	return option
}

// goOptions merges a call's arguments from a position on, each of which sets an option.
func goOptions(call *script.Call, from int) *script.Entry {
	merged := &script.Value{Kind: script.Object, Tag: optionsTag{}, Open: call.Args.Open}
	for _, argument := range call.Args.Entries[min(from, len(call.Args.Entries)):] {
		for _, option := range argument.Value.Leaves() {
			merged.Open = merged.Open || !option.Absent() && (option.Tag != optionsTag{} || !option.Exact())
			for _, entry := range option.Entries {
				value, old := *entry, merged.Entry(entry.Key)
				// The last provider or parent counts, whereas lists add up.
				replaces := argument.Value == option && (entry.Key == "provider" || entry.Key == "parent")
				if old != nil && !replaces {
					value.Value = script.Either(value.Value, old.Value)
				} else if argument.Value != option {
					value.Value = script.Either(value.Value, &script.Value{Kind: script.Undefined})
				}
				merged.Set(entry.Key, value)
			}
		}
	}
	return &script.Entry{Value: merged, Written: call.Span}
}

// goMethod returns the result of a method of a context, a config or an output, or nil.
func (h *host) goMethod(call *script.Call) *script.Value {
	receiver := call.Receiver
	if receiver == nil {
		return nil
	}
	if receiver.Identity().Tag == (configTag{}) {
		return goConfigValue(call.Method)
	}
	switch method := call.Method; {
	case method == "ApplyT":
		return h.apply(call, receiver, call.Arg(0, "").Value)
	case method == "RegisterComponentResource":
		call.Instance = call.Arg(2, "").Value
		h.constructComponent(call, call.Arg(0, ""), call.Arg(1, ""), goOptions(call, 3))
		return &script.Value{}
	case method == "RegisterStackTransformation", method == "RegisterResourceTransform":
		h.transforms = true
		return &script.Value{}
	case method == "RegisterResourceOutputs", method == "Export":
		return &script.Value{}
	case strings.HasPrefix(method, "To") && strings.HasSuffix(method, "Output"):
		if isResourceMember(receiver) {
			return receiver
		}
		return script.Defer(receiver)
	case receiver.Kind != script.Deferred && !isResourceMember(receiver) && receiver.Identity().Tag == nil:
		return nil
	case method == "Elem":
		return receiver
	case len(call.Args.Entries) == 0:
		// An output has a method for each field.
		return call.Callee
	}
	return script.Defer(&script.Value{}, receiver)
}

// isResourceMember reports whether a value is read from a resource.
func isResourceMember(v *script.Value) bool {
	for range maxOutputPath {
		if v = v.Identity().From; v == nil {
			return false
		}
		if _, isResource := v.Identity().Tag.(*Resource); isResource {
			return true
		}
	}
	return false
}
