package schema

import (
	"cmp"
	"maps"
	"slices"
	"sync"
)

// Catalog holds the kinds that are known for one release. It never changes, and
// is safe for concurrent use.
type Catalog struct {
	types   *bundledTypes
	bundled map[kindKey]*Kind
	// groups are those that Kubernetes itself serves, or once did.
	groups   map[string]bool
	supplied map[kindKey]*Kind
	// served holds the versions of each custom kind, keyed by group rather than apiVersion.
	served map[kindKey][]string
	sorted *sortedKinds
}

type kindKey struct{ apiVersion, kind string }

// Release returns the release that the catalog describes.
func (c *Catalog) Release() Release { return c.types.release }

// Kind returns a kind, or nil if no release and no supplied schema has it. It
// also returns kinds that this release does not serve.
func (c *Catalog) Kind(apiVersion, kind string) *Kind {
	key := kindKey{apiVersion, kind}
	if found := c.supplied[key]; found != nil {
		return found
	}
	if found := c.bundled[key]; found != nil {
		return found
	}
	// A supplied CRD says which versions there are.
	if group, _ := SplitAPIVersion(apiVersion); !c.groups[group] && c.ServedVersions(group, kind) == nil {
		return ecosystemKinds()[key]
	}
	return nil
}

// Kinds returns every kind, served or not, sorted by group, version and kind.
// The slice is shared, and must not be changed.
func (c *Catalog) Kinds() []*Kind {
	c.sorted.once.Do(func() { c.sorted.kinds = c.sortKinds() })
	return c.sorted.kinds
}

type sortedKinds struct {
	once  sync.Once
	kinds []*Kind
}

func (c *Catalog) sortKinds() []*Kind {
	kinds := slices.AppendSeq(make([]*Kind, 0, len(c.bundled)+len(c.supplied)), maps.Values(c.supplied))
	for _, table := range [...]map[kindKey]*Kind{c.bundled, ecosystemKinds()} {
		for key, kind := range table {
			if c.Kind(key.apiVersion, key.kind) == kind {
				kinds = append(kinds, kind)
			}
		}
	}
	slices.SortFunc(kinds, func(a, b *Kind) int {
		return cmp.Or(cmp.Compare(a.Group, b.Group), cmp.Compare(a.Version, b.Version), cmp.Compare(a.Kind, b.Kind))
	})
	return kinds
}

// Type returns a built-in type, such as core/v1.PodSpec, or nil if the release lacks it.
func (c *Catalog) Type(name string) *Type { return c.types.lookup(name) }

// IsBuiltInGroup reports whether the API group is Kubernetes' own, in any release.
func (c *Catalog) IsBuiltInGroup(group string) bool { return c.groups[group] }

// With returns a catalog in which kinds beat the ones that c has. Of two with
// the same apiVersion and kind, the later one wins.
func (c *Catalog) With(kinds []*Kind) *Catalog {
	if len(kinds) == 0 {
		return c
	}
	extended := *c
	extended.sorted = &sortedKinds{}
	extended.supplied = make(map[kindKey]*Kind, len(c.supplied)+len(kinds))
	maps.Copy(extended.supplied, c.supplied)
	extended.served = maps.Clone(c.served)
	for _, kind := range kinds {
		extended.supplied[kindKey{kind.APIVersion(), kind.Kind}] = kind
		extended.served[kindKey{kind.Group, kind.Kind}] = kind.Versions
	}
	return &extended
}

// ServedVersions returns all the versions that a custom kind's CRD serves, or nil if the catalog does not know.
func (c *Catalog) ServedVersions(group, kind string) []string { return c.served[kindKey{group, kind}] }

// Supplied reports whether the kind came from With rather than from the bundle.
func (c *Catalog) Supplied(apiVersion, kind string) bool {
	return c.supplied[kindKey{apiVersion, kind}] != nil
}
