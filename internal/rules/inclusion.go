package rules

// Inclusion is how other files use a file. The zero value is a file that nothing includes.
type Inclusion struct {
	Role Role
	// Selector is the target of a PatchFile.
	Selector Selector
}

// Role says what a file is to the targets that include it. Of several roles, the last in this list counts.
type Role uint8

// The roles.
const (
	// Alone is the role of a file that nothing includes.
	Alone Role = iota
	// Unlisted lies beside a kustomization that does not list it. It may be a forgotten patch.
	Unlisted
	// UnlistedPatch is one that its name, or a comment, shows to be a patch.
	UnlistedPatch
	// Part is an input that is also read by itself as usual, such as a template or a values file.
	Part
	// Data is no manifest, even if it looks like one.
	Data
	// PatchFile changes other objects.
	PatchFile
	// Base declares objects of its own, as a kustomization, a component or a subchart does.
	Base
	// Built is a manifest whose objects are judged as each target builds them.
	Built
)

// IsDeployed reports whether a file in this role is checked along with the one that includes it.
func (r Role) IsDeployed() bool { return r == Part || r >= PatchFile }

// Selector says which objects a patch applies to, as far as that settles its schema.
type Selector struct {
	// Given is false for a patch that names its own object.
	Given bool
	// Each is "" if it is left out, and may be a pattern.
	Group, Version, Kind string
}

// Inclusion returns how other files use the one being checked.
func (p *Pass) Inclusion() Inclusion { return p.world.Inclusion }

// InTarget reports whether the objects are those that a target has built, rather than those written in a file.
func (p *Pass) InTarget() bool { return p.world.InTarget }
