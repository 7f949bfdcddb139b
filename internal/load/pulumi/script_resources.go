package pulumi

import (
	"slices"
	"strings"

	"pulumi-k8s-lsp/internal/rules"
	"pulumi-k8s-lsp/internal/syntax"
	"pulumi-k8s-lsp/internal/syntax/script"
)

// construction is a resource whose arguments are yet to become trees.
type construction struct {
	*Resource
	name, inputs, options *script.Entry
}

// maxReached bounds how often one constructor is checked.
const maxReached = 200

// construct records a call of a resource's constructor, and returns the value that stands for the resource.
func (h *host) construct(call *script.Call, token string) *script.Value {
	if h.reached[call.Span]++; token == "" || h.reached[call.Span] > maxReached {
		return &script.Value{}
	}
	r := &Resource{Program: h.Program, Token: token, TypeSpan: call.CalleeSpan, foreign: call.Imported, dead: call.Dead, context: call.Context}
	if !call.Imported {
		r.apply = h.applying
	}
	if r.value = call.Instance; r.value == nil {
		r.value = &script.Value{}
	}
	r.value.Tag = r
	c := &construction{Resource: r, name: call.Arg(0, "resource_name"), inputs: call.Arg(1, ""), options: call.Arg(2, "opts")}
	if token == componentToken {
		c.name, c.inputs, c.options = call.Arg(1, "name"), &script.Entry{Value: &script.Value{}}, call.Arg(3, "opts")
	} else if h.Language == syntax.Python {
		c.sortPythonArguments(call)
	}
	h.made = append(h.made, c)
	return r.value
}

// sortPythonArguments tells inputs from options. Inputs are keywords, or one Args object.
func (c *construction) sortPythonArguments(call *script.Call) {
	keywords := call.Keywords.Without("resource_name", "opts", "__props__")
	keywords.Keywords, keywords.Open = true, keywords.Open || call.Args.Open
	second := call.Arg(1, "")
	c.inputs = &script.Entry{Value: keywords, Written: call.Span}
	switch {
	case strings.HasPrefix(c.Token, customResourceToken) && !second.Value.Keywords:
		for i, key := range []string{"api_version", "kind", "spec", "metadata"} {
			if i+1 < len(call.Args.Entries) {
				keywords.Set(key, *call.Arg(i+1, ""))
			}
		}
		if spec := keywords.Entry("spec"); spec != nil && spec.Value.Absent() {
			spec.Value = &script.Value{Kind: script.Undefined}
		}
		c.options = call.Arg(5, "opts")
	case keywords.Entry("args") != nil && len(keywords.Entries) == 1:
		c.inputs = keywords.Entry("args")
	case second.Value.Tag == optionsTag{} || len(keywords.Entries) > 0:
		c.options = call.Arg(1, "opts")
	case !second.Value.Absent():
		if c.inputs = second; !second.Value.Keywords {
			// It may be the options, or some of the hand-written types' first input.
			c.inputs, c.options = &script.Entry{Value: &script.Value{}, Written: second.Written}, &script.Entry{Value: &script.Value{}}
		}
	}
}

// build makes the trees of the resources, now that all changes to their arguments are known.
func (h *host) build(machine *script.Machine, source *syntax.Source) {
	live := map[syntax.Span]bool{}
	for _, c := range h.made {
		live[c.TypeSpan] = live[c.TypeSpan] || !c.dead
		c.Name, c.Inputs, c.Options = machine.Tree(c.name, c.context), machine.Tree(c.inputs, c.context), machine.Tree(c.options, c.context)
		if c.Inputs.Absent() {
			c.Inputs = &syntax.Node{Kind: syntax.Mapping, Span: c.TypeSpan}
		}
		if c.Inputs.Span.Source == nil {
			c.Inputs.Span = c.TypeSpan
		}
		each(c.Options, func(options *syntax.Node) {
			for _, option := range options.Entries() {
				option.Key = h.outputName(option.Key)
			}
		})
	}
	counted := map[syntax.Span]bool{}
	for _, c := range h.made {
		if c.dead && (live[c.TypeSpan] || c.TypeSpan.Source != source) {
			continue
		}
		c.Repeat, counted[c.TypeSpan] = counted[c.TypeSpan] || c.TypeSpan.Source != source, true
		// A CustomResource names its kind in keys that need respelling; other keys need the kind to be respelt.
		if strings.HasPrefix(c.Token, customResourceToken) {
			c.respell()
			c.resolve()
		} else {
			c.resolve()
			c.respell()
		}
		c.finish()
	}
	for _, args := range slices.Backward(h.args) {
		if args.Span.Source == source {
			h.addLooseArgs(machine, args)
		}
	}
}

// addLooseArgs checks the keywords of an Args object that reaches no resource in sight. Its class says what it is.
func (h *host) addLooseArgs(machine *script.Machine, args *script.Value) {
	name := string(args.Tag.(argsTag))
	t := h.catalog.Type(name)
	if t == nil {
		return
	}
	root := machine.Outline(args)
	if root == nil {
		return
	}
	name = name[strings.LastIndexByte(name, '.')+1:] + "Args"
	loose := &Resource{Program: h.Program, Token: name, Inputs: root}
	speller{loose, t}.respell(root, t)
	h.note(nil, func(pass *rules.Pass) { pass.CheckPart(root, t, name) })
}

// groupOf returns the group, as tokens spell it, whose SDK module has the name, or "".
func (p *Program) groupOf(module string) string {
	if module == "core" {
		return module
	}
	for _, suffix := range []string{"", ".k8s.io", ".authorization.k8s.io", ".apiserver.k8s.io"} {
		if module != "" && p.catalog.IsBuiltInGroup(module+suffix) {
			return module + suffix
		}
	}
	return ""
}

// kubernetesToken returns the token of a class in the Kubernetes SDK, or "".
func (h *host) kubernetesToken(path []string) string {
	name := path[len(path)-1]
	switch module := strings.Join(path[:len(path)-1], "/"); module {
	case "":
		if name == "Provider" {
			return providerToken
		}
	case "apiextensions":
		return "kubernetes:apiextensions.k8s.io:" + name
	case "helm/v2", "helm/v3", "helm/v4":
		return "kubernetes:helm.sh/" + path[1] + ":" + name
	case "yaml", "yaml/v2", "kustomize", "kustomize/v2":
		return "kubernetes:" + module + ":" + name
	default:
		if group := h.groupOf(path[0]); group != "" && len(path) == 3 {
			return "kubernetes:" + group + "/" + path[1] + ":" + name
		}
	}
	return ""
}
