// Package index keeps a small summary of each object in a workspace, for the
// rules and editor features that look across objects.
//
// A summary holds no tree, no source text and no Secret value. The package
// knows nothing of schemas or findings.
package index

import (
	"hash/maphash"
	"slices"
	"strconv"
	"strings"
	"unique"

	"pulumi-k8s-lsp/internal/syntax"
)

// Type is a kind of object, of whichever version.
type Type struct{ Group, Kind string }

const rbacGroup = "rbac.authorization.k8s.io"

// The types that rules ask for by name.
var (
	ConfigMap          = Type{"", "ConfigMap"}
	Secret             = Type{"", "Secret"}
	Service            = Type{"", "Service"}
	ServiceAccount     = Type{"", "ServiceAccount"}
	Claim              = Type{"", "PersistentVolumeClaim"}
	Volume             = Type{"", "PersistentVolume"}
	Namespace          = Type{"", "Namespace"}
	LimitRange         = Type{"", "LimitRange"}
	Quota              = Type{"", "ResourceQuota"}
	RuntimeClass       = Type{"node.k8s.io", "RuntimeClass"}
	Policy             = Type{"admissionregistration.k8s.io", "ValidatingAdmissionPolicy"}
	PolicyBinding      = Type{"admissionregistration.k8s.io", "ValidatingAdmissionPolicyBinding"}
	MutatingWebhook    = Type{"admissionregistration.k8s.io", "MutatingWebhookConfiguration"}
	NetworkPolicy      = Type{"networking.k8s.io", "NetworkPolicy"}
	Budget             = Type{"policy", "PodDisruptionBudget"}
	Role               = Type{rbacGroup, "Role"}
	ClusterRole        = Type{rbacGroup, "ClusterRole"}
	RoleBinding        = Type{rbacGroup, "RoleBinding"}
	ClusterRoleBinding = Type{rbacGroup, "ClusterRoleBinding"}
	// User and UserGroup are subjects of bindings. No object has these types.
	User      = Type{rbacGroup, "User"}
	UserGroup = Type{rbacGroup, "Group"}
	Stack     = Type{"pulumi.com", "Stack"}
	Program   = Type{"pulumi.com", "Program"}
	Workspace = Type{"auto.pulumi.com", "Workspace"}
	Update    = Type{"auto.pulumi.com", "Update"}
	// Application is Argo CD's.
	Application = Type{"argoproj.io", "Application"}
)

// Object is a summary at its present position in its file. It is immutable once put in an index.
type Object struct {
	*Summary
	shift int
}

// Summary is what other objects may need to know of one. Object.Locate resolves its places.
type Summary struct {
	Type
	// Name and Namespace are "" when absent or unknown. No namespace matches any.
	Name, Namespace string
	Path            string
	// NameAt is the name's value, or the object's first line if no name is written.
	NameAt Place
	// Conditional marks an object of a template or program, which may not be created at all.
	Conditional bool
	// Built marks an object as it is written, before a target builds it. That it exists is all that a rule may rely on.
	Built bool
	// Identity, if set, tells the object from others in a finding, as it was written before a build renamed it.
	Identity string
	// Alias marks a copy under a name that the object had before a build renamed it.
	Alias bool
	// Copied marks an object that a controller is asked to copy into other namespaces.
	Copied bool
	// Makes and MadeName are what a controller makes of this object, as a Secret of a SealedSecret.
	// Look-ups for that find this object, which has its keys.
	Makes    Type
	MadeName string

	Labels Labels
	// Pod describes the pods of a workload, and is nil for other objects.
	Pod *Pod
	// Selector is what a Service, NetworkPolicy, PodDisruptionBudget or PodMonitor requires of pods, or a ServiceMonitor of Services.
	Selector Labels
	// Watched are the namespaces in which a monitor selects, if not its own. "" is any.
	Watched []string
	// Keys are those of a ConfigMap or Secret, of a Stack's configuration, or of what a Program
	// declares under configuration. A Gateway's are its listeners, and a DestinationRule's its subsets.
	// A mutating webhook's are the resources that it changes, as in "widgets.example.com".
	Keys []Key
	// KeysOpen means that there may be more keys than are listed.
	KeysOpen bool
	// Spec has the scalars in the spec of a volume, LimitRange or quota, by paths such as "limits/0/max/cpu".
	// A RuntimeClass has its node selector here, and a Namespace the annotation for one, under the empty path.
	Spec Labels
	// JSON is the spec of a policy or its binding, or "" if any of it is unknown.
	JSON string
	// SpecAt is the key of a Service's spec.
	SpecAt Place
	// Ports are a Service's.
	Ports      Ports
	References []Reference

	// signature is a hash of all of the above but places.
	signature uint64
}

// Pod describes the pods of a workload.
type Pod struct {
	Labels Labels
	// Ports are those of all containers.
	Ports Ports
}

// Labels is a mapping of labels, or a selector.
type Labels struct {
	Items []Label
	// Open means that there may be more, or that some were left out for an unknown value.
	Open bool
}

// Label is one label with a known value.
type Label struct {
	Key, Value     string
	KeyAt, ValueAt Place
}

// Ports is a list of ports.
type Ports struct {
	Items []Port
	// Open means that there may be more, or that a name or number is unknown.
	Open bool
}

// Port is a port of a Service or a container.
type Port struct {
	Name string
	// TargetName or TargetNumber is a Service port's targetPort, which defaults to its number.
	TargetName                 string
	Number, TargetNumber       int32
	NameAt, NumberAt, TargetAt Place
}

// Reference is one mention of another object, or of a key or port in it.
type Reference struct {
	Target Type
	// Name is "" only for a binding's role or subject that is unknown.
	Name string
	// Namespace is where the target is looked for; "" matches any.
	Namespace string
	// Part is the key, or the port's name or decimal number, as Use says.
	Part           string
	NameAt, PartAt Place
	Use            Use
	// Optional means that the target or its key may be missing.
	Optional bool
	// Repeat means that an earlier reference has the same NameAt, as with each item of a volume.
	Repeat bool
}

// Use says what a reference wants of its target.
type Use uint8

// The uses.
const (
	Whole Use = iota
	ByKey
	ByPortName
	ByPortNumber
)

// Place is where a name or value is written. The zero place is nowhere.
type Place struct {
	start, end int32
	form       form
	// file is set if the text is not in the object's own file.
	file unique.Handle[string]
}

// form says whether the text at a place can be replaced without a tree.
type form uint8

const (
	nowhere form = iota
	opaque       // escapes, an expression or several lines
	bare
	quoted
	inner // a part of a longer string
)

// within returns the place of a part of the name at a place.
func (p Place) within(offset, length int) Place {
	if p.form < bare || p.form == bare && length == int(p.end-p.start) {
		return p
	}
	if p.form == quoted {
		offset++
	}
	p.start, p.end, p.form = p.start+int32(offset), p.start+int32(offset+length), inner
	return p
}

// Shifted returns the summary of the same text, moved by delta bytes in its file.
func (o *Object) Shifted(delta int) *Object { return &Object{o.Summary, o.shift + delta} }

// Locate resolves one of the object's places, quotes included. Its path is "" for nowhere.
func (o *Object) Locate(place Place) syntax.Location {
	if place.form == nowhere {
		return syntax.Location{}
	}
	if place.file != (unique.Handle[string]{}) {
		return syntax.Location{Path: place.file.Value(), Start: int(place.start), End: int(place.end)}
	}
	return syntax.Location{Path: o.Path, Start: int(place.start) + o.shift, End: int(place.end) + o.shift}
}

// Replace returns the edits that write another name at a place, in the same
// quotes. It returns nil if the place holds no plain name, or the name would need escapes.
func (o *Object) Replace(place Place, name string) []syntax.Edit {
	needsEscape := func(r rune) bool { return !isLetter(r) && !isDigit(r) && !strings.ContainsRune("-_./:", r) }
	if place.form < bare || name == "" || strings.ContainsFunc(name, needsEscape) {
		return nil
	}
	at := o.Locate(place)
	if place.form == quoted {
		at.Start, at.End = at.Start+1, at.End-1
	} else if place.form == bare && !staysString(name) {
		name = strconv.Quote(name)
	}
	return []syntax.Edit{{Location: at, Text: name}}
}

// staysString reports whether YAML certainly reads the unquoted name as a string.
func staysString(name string) bool {
	switch strings.ToLower(name) {
	case "y", "n", "yes", "no", "on", "off", "true", "false", "null":
		return false
	}
	return isLetter(rune(name[0])) && !strings.HasSuffix(name, ":")
}

func isLetter(r rune) bool { return 'a' <= r && r <= 'z' || 'A' <= r && r <= 'Z' }
func isDigit(r rune) bool  { return '0' <= r && r <= '9' }

// In reports whether the object may be in the namespace.
func (s *Summary) In(namespace string) bool {
	return namespace == "" || s.Namespace == "" || s.Namespace == namespace || s.Copied
}

// SelectsIn reports whether the object's selector may reach into the namespace.
func (s *Summary) SelectsIn(namespace string) bool {
	if len(s.Watched) == 0 {
		return s.In(namespace)
	}
	return namespace == "" || slices.Contains(s.Watched, "") || slices.Contains(s.Watched, namespace)
}

// NameAs returns the name under which the object answers to a type, or "".
func (s *Summary) NameAs(target Type) string {
	switch target {
	case s.Type:
		return s.Name
	case s.Makes:
		return s.MadeName
	}
	return ""
}

// Get returns the label with the key, or nil.
func (l Labels) Get(key string) *Label {
	for i := range l.Items {
		if l.Items[i].Key == key {
			return &l.Items[i]
		}
	}
	return nil
}

// satisfy reports whether the labels hold every known pair of a selector that has any.
func (l Labels) satisfy(selector Labels) bool {
	for _, wanted := range selector.Items {
		if label := l.Get(wanted.Key); label == nil || label.Value != wanted.Value {
			return false
		}
	}
	return len(selector.Items) > 0
}

// Named returns the port with the name, or nil.
func (p Ports) Named(name string) *Port {
	for i := range p.Items {
		if p.Items[i].Name == name {
			return &p.Items[i]
		}
	}
	return nil
}

// Numbered returns the first port with the number, or nil.
func (p Ports) Numbered(number int32) *Port {
	for i := range p.Items {
		if p.Items[i].Number == number {
			return &p.Items[i]
		}
	}
	return nil
}

// For returns the port that a reference asks for, or nil.
func (p Ports) For(reference *Reference) *Port {
	if reference.Use == ByPortName {
		return p.Named(reference.Part)
	}
	number, err := strconv.ParseInt(reference.Part, 10, 32)
	if err != nil || reference.Use != ByPortNumber {
		return nil
	}
	return p.Numbered(int32(number))
}

// Renamed returns the summary under which others find the object once a tool
// has renamed it. It refers to nothing, so that nothing is reported twice.
func (o *Object) Renamed(name string) *Object {
	nameAt := o.NameAt
	nameAt.form = min(nameAt.form, opaque)
	return &Object{Summary: &Summary{
		Type: o.Type, Name: name, Namespace: o.Namespace, Path: o.Path, NameAt: nameAt, Alias: true, Built: o.Built,
		Conditional: true, Copied: o.Copied, Keys: o.Keys, KeysOpen: o.KeysOpen, Ports: o.Ports, signature: maphash.String(seed, name) ^ o.signature,
	}, shift: o.shift}
}
