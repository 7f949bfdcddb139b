package pulumi

import (
	"slices"
	"strings"

	"pulumi-k8s-lsp/internal/rules"
	"pulumi-k8s-lsp/internal/syntax"
	"pulumi-k8s-lsp/internal/syntax/script"
)

// arguments are those of a resource's constructor.
type arguments struct{ name, inputs, options *script.Entry }

// construction is a resource whose arguments are yet to become trees.
type construction struct {
	*Resource
	arguments
	call *script.Call
}

// maxReached bounds how often one constructor is checked in a file. A project's bound grows with its files.
const maxReached = 200

// construct records a call of a resource's constructor, and returns the value that stands for the resource.
func (h *host) construct(call *script.Call, token string, given arguments) *script.Value {
	if h.reached[call.Span]++; token == "" || h.reached[call.Span] > h.maxReached {
		return &script.Value{}
	}
	r := &Resource{
		Program: h.Program, Token: token, TypeSpan: call.CalleeSpan,
		foreign: call.Imported, dead: call.Dead, repeated: call.Repeated, context: call.Context,
	}
	if pkg, _ := libraryOf(call.Callee); isKubernetes(token) && pkg != "kubernetes" {
		r.generated = true
	}
	if !call.Imported {
		r.apply = h.applying
	}
	if r.value = call.Instance; r.value == nil || r.value.Kind != script.Instance && r.value.Kind != script.Unknown {
		r.value = &script.Value{}
	}
	r.value.Tag = r
	h.made = append(h.made, &construction{r, given, call})
	return r.value
}

func (h *host) constructComponent(call *script.Call, typeName, name, options *script.Entry) *script.Value {
	value := h.construct(call, componentToken, arguments{name, &script.Entry{Value: &script.Value{}}, options})
	if r, isResource := value.Tag.(*Resource); isResource && typeName.Value.Kind == script.String {
		r.componentType = typeName.Value.Text
	}
	return value
}

// build makes the trees of the resources, now that all changes to their arguments are known.
// Source is the file that runs by itself, or nil for a whole project.
func (h *host) build(machine *script.Machine, source *syntax.Source) {
	if h.isPart {
		// The project's target relates this file's resources to those of its imports.
		h.made = slices.DeleteFunc(h.made, func(c *construction) bool { return c.foreign })
	}
	live := map[syntax.Span]bool{}
	for _, c := range h.made {
		live[c.TypeSpan] = live[c.TypeSpan] || !c.dead
		c.Name, c.Inputs, c.Options = machine.Tree(c.name, c.call), machine.Tree(c.inputs, c.call), machine.Tree(c.options, c.call)
		if c.Inputs.Absent() {
			c.Inputs = &syntax.Node{Kind: syntax.Mapping, Span: c.TypeSpan}
		}
		if c.Inputs.Span.Source == nil {
			c.Inputs.Span = c.TypeSpan
		}
		each(c.Options, func(options *syntax.Node) {
			for _, option := range options.Entries() {
				option.Key = h.apiName(option.Key)
			}
		})
	}
	counted := map[syntax.Span]*Resource{}
	for _, c := range h.made {
		if c.dead && (live[c.TypeSpan] || c.TypeSpan.Source != source) {
			continue
		}
		// A CustomResource names its kind in keys that need respelling; other keys need the kind to be respelt.
		if strings.HasPrefix(c.Token, customResourceToken) {
			c.respell()
			c.resolve()
		} else {
			c.resolve()
			c.respell()
		}
		switch first := counted[c.TypeSpan]; {
		case source == nil:
		case c.TypeSpan.Source != source || first != nil && (first.Object != nil || c.Object == nil):
			c.Repeat = true
		case first != nil:
			// Its kind was not known the first time.
			first.Repeat = true
			fallthrough
		default:
			counted[c.TypeSpan] = c.Resource
		}
		c.finish()
	}
	for _, args := range slices.Backward(h.args) {
		if source != nil && args.Span.Source == source {
			h.addLooseArgs(machine, args)
		}
	}
}

// addLooseArgs checks an Args object that reaches no resource in sight. Its class says what it is.
// Its keywords are wrong whatever becomes of it, but its values may yet be changed.
func (h *host) addLooseArgs(machine *script.Machine, args *script.Value) {
	name := string(args.Tag.(argsTag))
	t := h.catalog.Type(name)
	if t == nil {
		return
	}
	keywords, values := machine.Outline(args)
	if keywords == nil {
		return
	}
	name = name[strings.LastIndexByte(name, '.')+1:] + "Args"
	for _, root := range []*syntax.Node{keywords, values} {
		speller{&Resource{Program: h.Program, Token: name, Inputs: root}, t}.respell(root, t)
	}
	h.note(nil, func(pass *rules.Pass) {
		pass.CheckPart(keywords, t, name)
		pass.Downgrade("unless code that is not analysed changes it", func() { pass.CheckPart(values, t, name) })
	})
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

// tokenOf returns the token of a class in a package's SDK, or "".
func (h *host) tokenOf(pkg string, path []string) string {
	last := len(path) - 1
	switch location, isGenerated := strings.CutPrefix(pkg, generatedPackage); {
	case pkg == "kubernetes":
		return h.kubernetesToken(path)
	case isGenerated:
		return generatedToken(h.files, location, path)
	case strings.Contains(pkg, "crd"):
		return h.guessedToken(path)
	case last == 0:
		return pkg + ":index:" + path[0]
	}
	return pkg + ":" + strings.Join(path[:last], "/") + ":" + path[last]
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
