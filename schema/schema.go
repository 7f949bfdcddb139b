// Package schema describes the kinds of Kubernetes objects and their fields:
// those of each bundled release, the Pulumi operator's, and any that CRDs or
// OpenAPI documents add.
//
// It knows nothing of rules or findings, reads no files and uses no network.
// Later versions may add fields to its structs, and reword whatever is meant for people.
package schema

import (
	"fmt"
	"slices"

	internal "pulumi-k8s-lsp/internal/schema"
)

// Release is a Kubernetes minor version: 34 is 1.34.
type Release int

// The releases in the bundle. Both rise from one version of this package to another.
const (
	Oldest = Release(internal.Oldest)
	Newest = Release(internal.Newest)
)

// ParseRelease reads 1.34, v1.34 or 1.34.3, and refuses a release that is not bundled.
func ParseRelease(text string) (Release, error) {
	release, err := internal.ParseRelease(text)
	return Release(release), err
}

// String returns the release as 1.34.
func (r Release) String() string { return internal.Release(r).String() }

// Catalog holds the kinds that are known for one release. Get one from Bundled.
// It never changes, and is safe for concurrent use.
type Catalog internal.Catalog

// Bundled returns the catalog of a release's own kinds and the Pulumi operator's.
func Bundled(release Release) (*Catalog, error) {
	if release < Oldest || release > Newest {
		return nil, fmt.Errorf("no schemas for Kubernetes %s; choose %s to %s", release, Oldest, Newest)
	}
	return (*Catalog)(internal.Bundled(internal.Release(release))), nil
}

// With returns a catalog that also has the kinds which text defines, in place of
// any of the same name. The text is CRDs or an OpenAPI document of version 2 or
// 3, in YAML or JSON. The origin names it in errors and in Kind.Origin.
func (c *Catalog) With(origin string, text []byte) (*Catalog, error) {
	kinds, err := internal.Read(origin, string(text))
	if err != nil {
		return nil, fmt.Errorf("cannot load schemas from %s: %w", origin, err)
	}
	if len(kinds) == 0 {
		return nil, fmt.Errorf("found no CRD or OpenAPI document in %s", origin)
	}
	return (*Catalog)(c.compiled().With(kinds)), nil
}

// Release returns the release that the catalog describes.
func (c *Catalog) Release() Release { return Release(c.compiled().Release()) }

// Kind returns a kind, which the release need not serve.
func (c *Catalog) Kind(apiVersion, name string) (Kind, bool) {
	kind := c.compiled().Kind(apiVersion, name)
	if kind == nil {
		return Kind{}, false
	}
	return newKind(kind), true
}

// Kinds returns every kind, served or not, sorted by group, version and name.
func (c *Catalog) Kinds() []Kind {
	var kinds []Kind
	for _, kind := range c.compiled().Kinds() {
		kinds = append(kinds, newKind(kind))
	}
	return kinds
}

func (c *Catalog) compiled() *internal.Catalog { return (*internal.Catalog)(c) }

// Kind is one version of one kind of object.
type Kind struct {
	APIVersion, Name string
	// Plural is the resource's name in URLs.
	Plural     string
	Namespaced bool
	// Origin says where the schema came from, for people.
	Origin string

	// Served is false when the release does not serve the kind by default.
	Served bool
	// The releases that introduce, deprecate and remove it; zero if none is known.
	Introduced, Deprecated, Removed Release
	// Replacement is an apiVersion that the release serves in its place, or "".
	Replacement string
	// Warning is a CRD's notice that this version is deprecated.
	Warning string

	compiled *internal.Kind
}

func newKind(k *internal.Kind) Kind {
	return Kind{
		APIVersion: k.APIVersion(), Name: k.Kind, Plural: k.Plural, Namespaced: k.Namespaced, Origin: k.Origin,
		Served: k.Served, Introduced: Release(k.Introduced), Deprecated: Release(k.Deprecated), Removed: Release(k.Removed),
		Replacement: k.Replacement, Warning: k.Warning,
		compiled: k,
	}
}

// ShortNames returns those that the kind's CRD gives it.
func (k Kind) ShortNames() []string {
	if k.compiled == nil {
		return nil
	}
	return slices.Clone(k.compiled.ShortNames)
}

// Field returns the field at a path such as "spec", "containers", "image", which
// passes through lists and maps without naming an item. The empty path gives the
// whole object. It fails for every path if the release has no schema for the kind.
func (k Kind) Field(path ...string) (Field, bool) {
	if k.compiled == nil || k.compiled.Type() == nil {
		return Field{}, false
	}
	field, found := newField("", &internal.Field{Name: k.Name, Type: k.compiled.Type()}), true
	for _, name := range path {
		if field, found = field.Field(name); !found {
			break
		}
	}
	return field, found
}
