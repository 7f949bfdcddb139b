// Package load defines how files become objects. Its subpackages are the loaders: one for each
// tool that stands between what people write and what a server gets.
//
// A loader reads only through its Input, which records each read. It holds no state, does no
// I/O, and knows nothing of other targets' results, of editors or of output formats.
package load

import (
	"pulumi-k8s-lsp/internal/files"
	"pulumi-k8s-lsp/internal/rules"
	"pulumi-k8s-lsp/internal/schema"
	"pulumi-k8s-lsp/internal/syntax"
)

// Loader reads the files of one tool. It is asked about every file, so it must decline cheaply.
// Checks change the trees that they get, so each call returns new ones.
type Loader interface {
	// Includes returns the files that this one directly brings into its targets.
	Includes(*Input) []Include
	// Read returns the file by itself, with unknowns for all that other files would settle, or
	// nil if the file is not the loader's. A file that no loader reads is a plain manifest.
	Read(*Input) *rules.Unit
	// Targets returns what the file deploys, as final objects.
	Targets(*Input) []*Target
}

// Input is a file in its workspace.
type Input struct {
	// Source has no dialect yet; the loader that reads it sets one.
	Source *syntax.Source
	// Language is the editor's language id, or "".
	Language string
	Catalog  *schema.Catalog
	Files    files.Reader
	Registry *rules.Registry
	// Inclusion is what other files make of this one, and Includers returns the includes that name
	// a file. Loader.Includes gets neither, so that what a file includes never depends on what includes it.
	Inclusion rules.Inclusion
	Includers func(path string) []Include
}

// Include says that one file brings in another.
type Include struct {
	// Path is the file that is brought in. It need not exist.
	Path string
	rules.Inclusion
	// From is the file that brings it in.
	From string
}

// Target is one thing that gets deployed: a kustomization, a chart with one set of values, a
// Pulumi project. Its nodes have their spans in whichever files they were written in.
type Target struct {
	// Path is the file or folder that users know the target by.
	Path string
	// Destination tells apart the places that one path is deployed to, such as Argo CD's clusters and namespaces.
	Destination string
	// Files are those whose text takes part.
	Files []string
	// IsDefault marks the target of which the file's others are variants. Its findings never name the targets that have them.
	IsDefault bool
	// IsForced means that the tool makes an object afresh if an update of it is refused.
	IsForced bool
	// Quoted are values that the tool turns into strings, so that their type as written is no mistake.
	Quoted []syntax.Location
	// Links lead from the text of one layer to what it changes or reads in another.
	Links []Link
	// Failed means that the real tool would stop. The objects are then as near as can be told.
	Failed bool
	// Refusal is why, if no finding says so: a chart may require a value of whoever installs it.
	Refusal string
	// RefusalIsCertain means that no unknown value can have brought it about.
	RefusalIsCertain bool
	rules.Unit
}

// Link leads from a mention, such as the name in a patch, to what it means.
type Link struct{ From, To syntax.Location }

// Declining implements Loader with methods that do nothing. A loader embeds it for those that it does not need.
type Declining struct{}

// Includes returns nothing.
func (Declining) Includes(*Input) []Include { return nil }

// Read returns nil.
func (Declining) Read(*Input) *rules.Unit { return nil }

// Targets returns nothing.
func (Declining) Targets(*Input) []*Target { return nil }
