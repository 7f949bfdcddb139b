package operator

import (
	"slices"
	"strings"

	"pulumi-k8s-lsp/internal/index"
	"pulumi-k8s-lsp/internal/syntax"
)

// environment is a container's variables before they are merged, in the order of the merge.
type environment struct {
	variables []*variable
	// sources are the objects whose every key becomes a variable.
	sources []envSource
	// open means that there may be more, which are not known.
	open bool
}

// layer is a step of the merge. A later one is combined with an earlier one, field by field.
type layer uint8

const (
	builtIn layer = iota
	stackFields
	workspaceEnv
	containerEnv
)

// variable is one definition of a variable.
type variable struct {
	name  string
	layer layer
	// entry is the definition as written, or nil for a built-in one.
	entry *syntax.Node
	// value is the literal, if any; indirect means that there is a valueFrom.
	value    *syntax.Node
	indirect bool
	// from is the key that the valueFrom reads, if it reads one.
	from index.Link
	// unclear means that what the definition gives is unknown.
	unclear bool
}

type envSource struct {
	entry, name, prefix *syntax.Node
	target              index.Type
}

// The variables that rules ask for.
const (
	backendVariable    = "PULUMI_BACKEND_URL"
	tokenVariable      = "PULUMI_ACCESS_TOKEN"
	knownHostsVariable = "SSH_KNOWN_HOSTS"
)

// pulumiVariables returns the variables of container pulumi.
func (w *workspace) pulumiVariables() environment {
	var env environment
	if backend := w.stack.Get("backend"); !isUnset(backend) {
		env.add(&variable{name: backendVariable, layer: stackFields, entry: backend, value: backend, unclear: !backend.Known()})
	}
	if secret := w.stack.Get("accessTokenSecret"); !isUnset(secret) {
		env.add(&variable{
			name: tokenVariable, layer: stackFields, entry: secret, indirect: secret.Known(), unclear: !secret.Known(),
			from: index.Link{Target: index.Secret, Name: secret, FixedKey: "accessToken", Use: index.ByKey},
		})
	}
	env.addRefs(w.stack.Get("envRefs"))
	env.addNames(index.ConfigMap, w.stack.Get("envs"))
	env.addNames(index.Secret, w.stack.Get("envSecrets"))
	env.addLists(workspaceEnv, w.spec.Get("env"), w.spec.Get("envFrom"))
	env.addLists(containerEnv, w.pulumi.Get("env"), w.pulumi.Get("envFrom"))
	return env
}

func containerVariables(container *syntax.Node) environment {
	var env environment
	env.addLists(containerEnv, container.Get("env"), container.Get("envFrom"))
	return env
}

func (e *environment) add(v *variable) { e.variables = append(e.variables, v) }

func (e *environment) addRefs(refs *syntax.Node) {
	e.open = e.open || !refs.Complete()
	for _, ref := range refs.Entries() {
		if ref.Absent() {
			continue
		}
		v := &variable{name: ref.Key, layer: stackFields, entry: ref}
		switch secret := ref.Get("secret"); {
		case ref.Get("type").Equals("Literal") && ref.Get("literal").Present():
			v.value = ref.At("literal", "value")
			v.unclear = !v.value.Present()
		case ref.Get("type").Equals("Secret") && secret.Present():
			v.indirect = true
			v.from = index.Link{Target: index.Secret, Name: secret.Get("name"), Part: secret.Get("key"), Use: index.ByKey}
		default:
			v.unclear = true
		}
		e.add(v)
	}
}

func (e *environment) addNames(target index.Type, names *syntax.Node) {
	e.open = e.open || !names.Complete()
	for _, name := range names.Elements() {
		e.sources = append(e.sources, envSource{entry: name, name: name, target: target})
	}
}

func (e *environment) addLists(layer layer, env, envFrom *syntax.Node) {
	e.open = e.open || !env.Complete() || !envFrom.Complete()
	for _, item := range env.Elements() {
		name, known := item.Get("name").Str()
		if !known {
			e.open = true
			continue
		}
		value, from := item.Get("value"), item.Get("valueFrom")
		v := &variable{
			name: name, layer: layer, entry: item, value: value, indirect: from.Present(), unclear: !value.Known() || !from.Known(),
		}
		if target, selector := either(from, "secretKeyRef", "configMapKeyRef"); selector.Present() {
			v.from = index.Link{Target: target, Name: selector.Get("name"), Part: selector.Get("key"), Use: index.ByKey}
		}
		e.add(v)
	}
	for _, item := range envFrom.Elements() {
		target, selector := either(item, "secretRef", "configMapRef")
		e.sources = append(e.sources, envSource{item, selector.Get("name"), item.Get("prefix"), target})
	}
}

// either returns the field that names a Secret if there is one, else the field that would name a ConfigMap.
func either(parent *syntax.Node, secretField, configMapField string) (index.Type, *syntax.Node) {
	if secret := parent.Get(secretField); secret.Present() {
		return index.Secret, secret
	}
	return index.ConfigMap, parent.Get(configMapField)
}

// knownHosts returns each definition of SSH_KNOWN_HOSTS.
func (e *environment) knownHosts() []*variable {
	var found []*variable
	for _, v := range e.variables {
		if v.name == knownHostsVariable {
			found = append(found, v)
		}
	}
	return found
}

// last returns the definition that decides a variable's value, or nil.
func (e *environment) last(name string) *variable {
	var winner *variable
	for _, v := range e.variables {
		if v.name == name && (winner == nil || !v.isBlank() || v.clears() && !winner.indirect) {
			winner = v
		}
	}
	return winner
}

// isBlank reports whether no visible definition gives the variable a value.
func (e *environment) isBlank(name string) bool {
	v := e.last(name)
	return v == nil || v.isBlank()
}

func (v *variable) isBlank() bool { return !v.unclear && !v.indirect && v.value.Empty() }

// clears reports whether the definition empties an earlier literal. In a
// podTemplate an empty value is dropped before the merge, and so does not.
func (v *variable) clears() bool { return v.layer == workspaceEnv && v.value.Equals("") }

// content is what is known of a variable's value.
type content struct {
	traits index.Traits
	// text is the value itself, if that may be known; it is never a Secret's.
	text string
	// holder is the key that the value comes from, if any.
	holder syntax.Location
}

func (c *checker) contentOf(v *variable) content {
	if v.unclear {
		return content{}
	}
	if v.indirect {
		reference, _ := v.from.Reference(c.namespace)
		return c.contentOfKey(reference.Target, reference.Name, reference.Part)
	}
	text, known := v.value.StrOr("")
	// The kubelet replaces $(NAME) by another variable.
	if !known || strings.Contains(text, "$(") {
		return content{}
	}
	return content{traits: index.TraitsOf(text), text: text}
}

// contentOfKey knows a value only if all the objects that may be meant agree on it.
func (c *checker) contentOfKey(target index.Type, name, key string) content {
	found := c.find(target, name)
	if !found.All(func(o *index.Object) bool { return o.Key(key) != nil }) {
		return content{}
	}
	holder := found.Objects[0]
	value := holder.Key(key)
	if !found.All(func(o *index.Object) bool { return o.Key(key).Traits == value.Traits && o.Key(key).Path == value.Path }) {
		return content{}
	}
	return content{value.Traits, value.Path, holder.Locate(value.At)}
}

// inherited returns the envFrom entry that certainly supplies a variable, and its content.
func (c *checker) inherited(env *environment, name string) (*syntax.Node, content) {
	if env.open || env.last(name) != nil {
		return nil, content{}
	}
	for _, source := range slices.Backward(env.sources) {
		prefix, _ := source.prefix.StrOr("")
		object, _ := source.name.Str()
		if key, fits := strings.CutPrefix(name, prefix); fits && source.prefix.Known() {
			if value := c.contentOfKey(source.target, object, key); value.traits.Has(index.Seen) {
				return source.entry, value
			}
		}
	}
	return nil, content{}
}
