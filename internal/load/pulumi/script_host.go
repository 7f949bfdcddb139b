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
	files files.Reader
	made  []*construction
	// args are Python's Args objects, inner ones first.
	args []*script.Value
	// reached counts the times that each constructor is reached.
	reached map[syntax.Span]int
	// applying is the call whose callback is running.
	applying syntax.Span
}

// Call returns nil for what is not Pulumi's. Pulumi changes none of its arguments.
func (h *host) Call(call *script.Call) *script.Value {
	switch callee := call.Callee; {
	case call.Receiver != nil && call.Receiver.Identity().Tag == (configTag{}):
		return configValue(h.outputName(call.Method))
	case callee.Kind == script.External && strings.HasPrefix(callee.Path[0], "@"):
		return h.libraryCall(call, callee.Path[0][1:], tidyPath(callee.Path[1:]))
	case call.Method == "apply" && call.Receiver.Kind != script.Function:
		return h.apply(call, call.Receiver, call.Arg(0, "func").Value)
	case call.Method == "registerOutputs" || call.Method == "register_outputs":
		return &script.Value{}
	}
	return nil
}

// apply returns the output that a callback makes of another.
func (h *host) apply(call *script.Call, source, callback *script.Value) *script.Value {
	outer := h.applying
	h.applying = call.CalleeSpan.Source.Span(call.CalleeSpan.End-len(call.Method), call.CalleeSpan.End)
	// The callback sees a plain value, which carries no secrecy.
	plain := &script.Value{}
	result := call.Later(callback, plain)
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

// libraryCall returns the result of a call into the SDK of a Pulumi package.
func (h *host) libraryCall(call *script.Call, pkg string, path []string) *script.Value {
	if len(path) == 0 {
		return &script.Value{}
	}
	name := path[len(path)-1]
	isClass := call.New || h.Language == syntax.Python && name != "" && name[0] >= 'A' && name[0] <= 'Z'
	switch {
	case pkg == "pulumi":
		return h.coreCall(call, h.outputName(name), path)
	case h.Language == syntax.Python && strings.HasSuffix(name, "ArgsDict"):
		return call.Keywords
	case h.Language == syntax.Python && (strings.HasSuffix(name, "Args") || strings.HasSuffix(name, "Opts")):
		if pkg == generatedLibrary[1:] {
			return &script.Value{}
		}
		call.Keywords.Keywords, call.Keywords.Tag = true, argsTag(argsType(pkg, path))
		call.Keywords.Open = call.Keywords.Open || call.Args.Open || len(call.Args.Entries) > 0
		if pkg == "kubernetes" && !call.Imported {
			h.args = append(h.args, call.Keywords)
		}
		return call.Keywords
	case pkg == "kubernetes" && slices.Equal(path, []string{"core", "v1", "Secret", "get"}):
		found := &script.Value{Kind: script.Object, Open: true}
		found.Set("data", script.Entry{Value: secretOutput(&script.Value{})})
		return found
	case !isClass && strings.HasSuffix(h.outputName(name), "Output"):
		// What a provider's function returns waits for its arguments, but whether it is secret is not known.
		result := script.Defer(&script.Value{}, call.Args, call.Keywords)
		result.Tag = revealTag{}
		return result
	case !isClass:
		return &script.Value{}
	case pkg == "kubernetes":
		return h.construct(call, h.kubernetesToken(path))
	case len(path) == 1:
		return h.construct(call, pkg+":index:"+name)
	}
	return h.construct(call, pkg+":"+strings.Join(path[:len(path)-1], "/")+":"+name)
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
		revealed := script.Defer(first)
		revealed.Tag = revealTag{}
		return revealed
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
		return h.construct(call, componentToken)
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
