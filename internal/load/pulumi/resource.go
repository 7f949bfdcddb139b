package pulumi

import (
	"pulumi-k8s-lsp/internal/index"
	"pulumi-k8s-lsp/internal/rules"
	"pulumi-k8s-lsp/internal/schema"
	"pulumi-k8s-lsp/internal/syntax"
	"pulumi-k8s-lsp/internal/syntax/script"
)

// Resource is a resource of any package. It is the Context of its object.
type Resource struct {
	Program *Program
	// Token is the type in its canonical spelling, such as kubernetes:apps/v1:Deployment.
	Token    string
	TypeSpan syntax.Span
	// Name is the logical name.
	Name *syntax.Node
	// Inputs is never nil. Its keys, and those of Options, are in camelCase whatever the language.
	Inputs, Options *syntax.Node
	// Object is nil unless the resource is a Kubernetes object of a known kind.
	Object *rules.Object
	// Patch marks one that changes an existing object.
	Patch bool
	// Inline marks a manifest inside a ConfigGroup.
	Inline bool
	// Repeat marks one whose constructor is in another file, or was reached before.
	Repeat bool

	// foreign marks one that an imported file makes as it loads; that file's own check covers it.
	foreign bool
	// dead marks one that the program's known values never reach.
	dead bool
	// repeated marks one that a loop makes for each item of an unknown list.
	repeated bool
	// generated marks one whose class is generated from a CRD.
	generated bool
	// componentType is the type that a component gives itself, if that is known.
	componentType string
	context       *script.Context
	// apply is the call in whose callback the resource is made.
	apply syntax.Span
	// key is the name by which a YAML program refers to it.
	key        string
	summarized *index.Object
	// value is what the constructor returns.
	value *script.Value
}

// kind returns the kind of a Kubernetes object, or "".
func (r *Resource) kind() string {
	if r.Object == nil {
		return ""
	}
	return r.Object.Kind
}

// is reports whether the resource is an object of a group and kind.
func (r *Resource) is(group, kind string) bool {
	if r.kind() != kind {
		return false
	}
	own, _ := schema.SplitAPIVersion(r.Object.APIVersion)
	return own == group
}

// describe names a resource for a message.
func (r *Resource) describe() string {
	if name, ok := r.Name.Str(); ok {
		return lastPart(r.Token) + " " + syntax.Quote(name)
	}
	return "the " + lastPart(r.Token)
}

// podSpecPath returns the keys that lead to a workload's pod spec, or nil.
func (r *Resource) podSpecPath() []string {
	switch {
	case r.is("", "Pod"):
		return []string{"spec"}
	case r.is("", "PodTemplate"):
		return []string{"template", "spec"}
	case r.is("batch", "CronJob"):
		return []string{"spec", "jobTemplate", "spec", "template", "spec"}
	case r.is("apps", "Deployment"), r.is("apps", "StatefulSet"), r.is("apps", "DaemonSet"), r.is("apps", "ReplicaSet"),
		r.is("batch", "Job"), r.is("", "ReplicationController"):
		return []string{"spec", "template", "spec"}
	}
	return nil
}

// finish prepares a resolved resource for the checks, and adds it to the program.
func (r *Resource) finish() {
	p := r.Program
	p.Resources = append(p.Resources, r)
	if r.Patch && r.Object != nil && r.Inputs.At("metadata", "name").Empty() && !r.transformed() {
		p.note(r, func(pass *rules.Pass) {
			holder, field := r.Inputs.Get("metadata"), "name"
			if !holder.Present() {
				holder, field = r.Inputs, "metadata"
			}
			pass.Missing(holder, field, "%s needs metadata.name, to say which %s it changes", lastPart(r.Token), r.kind())
		})
	}
	if r.Patch || r.transformed() {
		openAll(r.Inputs)
	} else if r.adopts() {
		r.Inputs.Mark(syntax.Open)
	}
	if r.Token == configGroupToken || r.Token == oldConfigGroupToken {
		r.addManifests()
	}
}

// adopts reports whether the resource seems to take over an existing object, and to leave its spec alone.
func (r *Resource) adopts() bool {
	return r.Inputs.Get("spec").Absent() && r.Inputs.At("metadata", "name") != nil &&
		(r.Options.Entry("import") != nil || r.Options.Entry("ignoreChanges") != nil && r.mayIgnore("spec"))
}

// transformed reports whether a function in sight may rewrite the resource's inputs.
func (r *Resource) transformed() bool {
	for above, i := r, 0; above != nil && i < maxParents; above, i = r.Program.referent(above.Options.Entry("parent"), nil), i+1 {
		if above.Options.Entry("transformations") != nil || above.Options.Entry("transforms") != nil {
			return true
		}
	}
	return r.Program.transforms || r.Token == oldConfigGroupToken && r.Inputs.Entry("transformations") != nil
}
