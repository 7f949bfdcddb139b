package schema

import "strings"

// Kind is one version of one kind of object.
type Kind struct {
	Group, Version, Kind string
	// Plural is the resource name in URLs.
	Plural     string
	ShortNames []string
	Namespaced bool
	// Custom marks a kind that a CRD defines.
	Custom bool
	// Pinned marks a bundled custom kind, whose maker's release may not be the user's.
	Pinned bool
	// Origin says where the schema came from, for people.
	Origin string

	// Served is false when the release does not serve the kind by default.
	Served bool
	// The releases that introduce, deprecate and remove it; zero if none is known.
	Introduced, Deprecated, Removed Release
	// Warning is a CRD's notice that this version is deprecated.
	Warning string
	// Versions are all that the kind's CRD serves; nil if they are not known.
	Versions []string
	// Replacement is the apiVersion to use instead, or "".
	Replacement string

	// Type returns the root type, decoding it on first use. It returns nil for
	// a kind whose schema is gone or cannot be compiled.
	Type func() *Type
	// JSONSchema is the compiled schema of a kind from a catalog, which may say more than its type can.
	JSONSchema any
}

// APIVersion returns the kind's apiVersion.
func (k *Kind) APIVersion() string {
	if k.Group == "" {
		return k.Version
	}
	return k.Group + "/" + k.Version
}

// SplitAPIVersion returns the group and version of an apiVersion.
func SplitAPIVersion(apiVersion string) (group, version string) {
	if group, version, ok := strings.Cut(apiVersion, "/"); ok {
		return group, version
	}
	return "", apiVersion
}
