package schema

import (
	"strings"
	"sync"
	"sync/atomic"
)

var bundledCatalogs [Newest - Oldest + 1]struct {
	once    sync.Once
	catalog *Catalog
}

// Bundled returns the catalog of a release: its built-in kinds, the Pulumi operator's,
// and the popular custom ones. A release outside the bundle gets the nearest one inside.
func Bundled(release Release) *Catalog {
	release = min(max(release, Oldest), Newest)
	cached := &bundledCatalogs[release-Oldest]
	cached.once.Do(func() { cached.catalog = newBundledCatalog(release) })
	return cached.catalog
}

func newBundledCatalog(release Release) *Catalog {
	catalog := &Catalog{sorted: &sortedKinds{},
		types:   &bundledTypes{release: release},
		bundled: make(map[kindKey]*Kind, strings.Count(kindTable, "\n")),
		groups:  make(map[string]bool),
	}
	origin := "Kubernetes " + release.String()
	for line := range strings.Lines(kindTable) {
		if strings.HasPrefix(line, "#") {
			continue
		}
		key, kind := parseKindRow(strings.TrimSuffix(line, "\n"), catalog.types)
		kind.Origin = origin
		catalog.bundled[key] = kind
		catalog.groups[kind.Group] = true
	}
	for key, kind := range catalog.bundled {
		// A version that this release does not serve is no use as advice.
		if other := catalog.bundled[kindKey{kind.Replacement, key.kind}]; other == nil || !other.Served {
			kind.Replacement = ""
		}
	}
	catalog.served = map[kindKey][]string{}
	for _, kind := range operatorKinds(catalog) {
		catalog.served[kindKey{kind.Group, kind.Kind}] = kind.Versions
		catalog.bundled[kindKey{kind.APIVersion(), kind.Kind}] = kind
	}
	return catalog
}

func parseKindRow(line string, types *bundledTypes) (kindKey, *Kind) {
	var key kindKey
	key.apiVersion = nextColumn(&line)
	key.kind = nextColumn(&line)

	kind := &Kind{Kind: key.kind}
	kind.Group, kind.Version = SplitAPIVersion(key.apiVersion)
	kind.Plural = nextColumn(&line)
	kind.Namespaced = nextColumn(&line) == "namespaced"
	kind.Served = parseReleaseRange(nextColumn(&line)).has(types.release)
	kind.Introduced = parseMinor(nextColumn(&line))
	kind.Deprecated = parseMinor(nextColumn(&line))
	kind.Removed = parseMinor(nextColumn(&line))
	kind.Replacement = nextColumn(&line)

	// Every object of a run asks for its root, so only the first one takes the lock.
	typeName := nextColumn(&line)
	var root atomic.Pointer[Type]
	kind.Type = func() *Type {
		if root.Load() == nil {
			root.Store(types.lookup(typeName))
		}
		return root.Load()
	}
	return key, kind
}
