package pulumi

import (
	"slices"
	"strings"

	"pulumi-k8s-lsp/internal/files"
	"pulumi-k8s-lsp/internal/syntax"
	"pulumi-k8s-lsp/internal/syntax/script"
)

// host tells the machine what Pulumi's libraries do, and collects the resources that a program makes.
type host struct {
	*Program
	sdk   sdk
	files files.Reader
	made  []*construction
	// args are the Args objects, inner ones first.
	args []*script.Value
	// reached counts the times that each constructor is reached.
	reached    map[syntax.Span]int
	maxReached int
	// applying is the call whose callback is running.
	applying syntax.Span
}

func newHost(p *Program) *host {
	return &host{Program: p, sdk: sdks[p.Language], files: p.project.files, reached: map[syntax.Span]int{}, maxReached: maxReached}
}

// Call returns nil for what is not Pulumi's. Pulumi changes none of its arguments.
func (h *host) Call(call *script.Call) *script.Value { return h.sdk.call(h, call) }

// libraryOf returns the Pulumi package that a value is a name in, or "", and the path of that name.
func libraryOf(v *script.Value) (pkg string, path []string) {
	if v.Kind != script.External || !strings.HasPrefix(v.Path[0], "@") {
		return "", nil
	}
	if path = tidyPath(v.Path[1:]); len(path) == 0 {
		path = []string{""}
	}
	return v.Path[0][1:], path
}

// methodCall returns the result of a method that TypeScript's and Python's objects have alike, or nil.
func (h *host) methodCall(call *script.Call) *script.Value {
	switch method := h.apiName(call.Method); {
	case call.Receiver == nil:
	case call.Receiver.Identity().Tag == (configTag{}):
		return configValue(method)
	// JavaScript's functions have an apply too, which takes two arguments.
	case method == "apply" && call.Receiver.Kind != script.Function && (len(call.Args.Entries) < 2 || call.Arg(0, "").Value.Kind == script.Function):
		return h.apply(call, call.Receiver, call.Arg(0, "func").Value)
	case method == "registerOutputs":
		return &script.Value{}
	case call.Receiver.Identity().Tag == (stackTag{}) && strings.HasSuffix(method, "Output"):
		return script.Defer(&script.Value{})
	}
	return nil
}

// apply returns the output that a callback makes of another.
func (h *host) apply(call *script.Call, source, callback *script.Value) *script.Value {
	outer := h.applying
	h.applying = call.CalleeSpan.Source.Span(call.CalleeSpan.End-len(call.Method), call.CalleeSpan.End)
	// The callback sees a plain value, which carries no secrecy.
	plain := &script.Value{}
	result := call.Later(callback, plain).FirstResult()
	h.applying = outer
	// One that only reads a part, as in m => m.name, gives the same output as reading that part directly.
	if part := rebase(result, plain, source, maxOutputPath); part != nil && source.Kind == script.Unknown && source.From != nil {
		return part
	}
	return script.Defer(result, source)
}

// rebase returns the same part of to as v is of from, or nil if v is no such part.
func rebase(v, from, to *script.Value, depth int) *script.Value {
	switch v = v.Identity(); {
	case v == from:
		return to
	case v.Kind != script.Unknown || v.From == nil || depth == 0:
		return nil
	}
	if holder := rebase(v.From, from, to, depth-1); holder != nil {
		return &script.Value{From: holder, Text: v.Text}
	}
	return nil
}

// tidyPath drops the names of files from the path of something in an SDK.
func tidyPath(path []string) []string {
	var tidy []string
	for i, name := range path {
		isOwnFile := i == len(path)-2 && strings.HasPrefix(strings.ToLower(path[i+1]), strings.ToLower(name)) && name != "Output"
		if !isOwnFile && name != "index" && name != "_inputs" && !slices.Contains(tidy, name) {
			tidy = append(tidy, name)
		}
	}
	return tidy
}

// secretOutput returns an output that Pulumi tracks as a secret.
func secretOutput(inner *script.Value) *script.Value {
	deferred := script.Defer(inner)
	deferred.Tag = secretTag{}
	return deferred
}

// configValue returns the result of one of Config's methods.
func configValue(method string) *script.Value {
	rest, isSecret := strings.CutPrefix(strings.TrimPrefix(strings.TrimPrefix(method, "require"), "get"), "Secret")
	value := &script.Value{Optional: strings.HasPrefix(method, "get")}
	switch rest {
	case "":
		value.Type = syntax.String
	case "Number", "Int", "Float":
		value.Type = syntax.Int
	case "Boolean", "Bool":
		value.Type = syntax.Bool
	}
	if isSecret {
		return secretOutput(value)
	}
	return value
}

// revealedOutput returns an output that is no secret, whatever it is made of.
func revealedOutput(inner *script.Value, sources ...*script.Value) *script.Value {
	deferred := script.Defer(inner, sources...)
	deferred.Tag = revealTag{}
	return deferred
}

// libraryCall returns the result of a call into the SDK of a Pulumi package that is no resource's constructor.
func (h *host) libraryCall(call *script.Call, pkg string, path []string) *script.Value {
	switch name := h.apiName(path[len(path)-1]); {
	case pkg == "pulumi":
		return h.coreCall(call, name, path)
	case pkg == "kubernetes" && slices.Equal(path, []string{"core", "v1", "Secret", "get"}):
		found := &script.Value{Kind: script.Object, Open: true}
		found.Set("data", script.Entry{Value: secretOutput(&script.Value{})})
		return found
	case strings.HasSuffix(name, "Output"):
		// What a provider's function returns waits for its arguments, but whether it is secret is not known.
		return revealedOutput(&script.Value{}, call.Args, call.Keywords)
	}
	return &script.Value{}
}

// tagArgs returns the object that a call of an Args class makes.
func (h *host) tagArgs(call *script.Call, pkg string, path []string) *script.Value {
	call.Keywords.Keywords, call.Keywords.Tag = true, argsTag(argsType(pkg, path))
	if pkg == "kubernetes" && !call.Imported {
		h.args = append(h.args, call.Keywords)
	}
	return call.Keywords
}

// argsType returns the built-in type that an Args class stands for, such as core/v1.Probe.
func argsType(pkg string, path []string) string {
	if pkg != "kubernetes" || len(path) != 3 {
		return ""
	}
	return path[0] + "/" + path[1] + "." + strings.TrimSuffix(strings.TrimSuffix(path[2], "Args"), "Patch")
}

// coreCall returns the result of a call into Pulumi's own SDK.
func (h *host) coreCall(call *script.Call, name string, path []string) *script.Value {
	first := call.Arg(0, "val").Value
	switch name {
	case "Config":
		return &script.Value{Tag: configTag{}}
	case "secret":
		return secretOutput(first)
	case "unsecret":
		return revealedOutput(first)
	case "StackReference":
		return &script.Value{Tag: stackTag{}}
	case "FileAsset":
		return &script.Value{Tag: assetTag{call.Arg(0, "path").Value}}
	case "isInstance":
		call.MarkTested()
	case "output", "fromInput":
		return script.Defer(first)
	case "interpolate":
		return script.Defer(first, first.Sources...)
	case "concat", "format", "jsonStringify", "jsonDumps":
		return script.Defer(script.Typed(syntax.String), call.Args, call.Keywords)
	case "all", "jsonParse", "jsonLoads":
		return script.Defer(&script.Value{}, call.Args, call.Keywords)
	case "getStack", "getProject", "getOrganization":
		return script.Typed(syntax.String)
	case "ResourceOptions":
		call.Keywords.Keywords, call.Keywords.Tag = true, optionsTag{}
		call.Keywords.Open = call.Keywords.Open || len(call.Args.Entries) > 0
		return call.Keywords
	case "mergeOptions", "merge":
		if second := call.Arg(1, "opts2").Value; !first.Absent() && !second.Absent() {
			return mergeOptions(first, second)
		} else if first.Absent() && len(call.Args.Entries) > 0 {
			return second
		}
		return script.Either(first, &script.Value{})
	case "ComponentResource":
		return h.constructComponent(call, call.Arg(0, "t"), call.Arg(1, "name"), call.Arg(3, "opts"))
	case "registerStackTransformation", "registerResourceTransform":
		h.transforms = true
	}
	if len(path) == 2 && path[0] == "Output" && name == "apply" {
		return h.apply(call, first, call.Arg(1, "func").Value)
	}
	return &script.Value{}
}

// mergeOptions returns the options of both. One that both set may be either's, or for a list their union.
func mergeOptions(first, second *script.Value) *script.Value {
	if !first.Exact() || !second.Exact() {
		return script.Either(first, second)
	}
	merged := first.Without()
	merged.Keywords, merged.Tag = first.Keywords, first.Tag
	for _, entry := range second.Entries {
		option := *entry
		if old := first.Entry(entry.Key); old != nil {
			option.Value = script.Either(option.Value, old.Value)
		}
		merged.Set(entry.Key, option)
	}
	return merged
}
