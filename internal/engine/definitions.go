package engine

import (
	"slices"
	"strings"

	"pulumi-k8s-lsp/internal/files"
	"pulumi-k8s-lsp/internal/index"
	"pulumi-k8s-lsp/internal/load/helm"
	"pulumi-k8s-lsp/internal/reads"
	"pulumi-k8s-lsp/internal/rules"
	"pulumi-k8s-lsp/internal/schema"
)

type definition struct {
	path string
	kind *schema.Kind
}

var definitionKeys = reads.NewSpace()

func keyOfKind(name rules.TypeName) reads.Key {
	return definitionKeys.Key(name.APIVersion + " " + name.Kind)
}

// define replaces the kinds that a file's CRDs define, and returns the keys that changed.
func (k *Knowledge) define(path string, kinds []*schema.Kind) (changed []reads.Key) {
	k.mu.Lock()
	defer k.mu.Unlock()
	if slices.Equal(k.defined[path], kinds) {
		return nil
	}
	for _, kind := range slices.Concat(k.defined[path], kinds) {
		for _, name := range namesOf(kind) {
			changed = append(changed, keyOfKind(name))
		}
	}
	for _, kind := range k.defined[path] {
		for _, name := range namesOf(kind) {
			if k.definitions[name] = slices.DeleteFunc(k.definitions[name], func(d definition) bool { return d.path == path }); len(k.definitions[name]) == 0 {
				delete(k.definitions, name)
			}
		}
	}
	for _, kind := range kinds {
		for _, name := range namesOf(kind) {
			k.definitions[name] = slices.Insert(k.definitions[name], placeOf(k.definitions[name], path), definition{path, kind})
		}
	}
	if k.defined[path] = kinds; len(kinds) == 0 {
		delete(k.defined, path)
	}
	return changed
}

// definition returns the kind as the CRD nearest to path defines it, or nil.
func (k *Knowledge) definition(name rules.TypeName, path string) *schema.Kind {
	if k.record != nil {
		k.record.Add(keyOfKind(name))
	}
	k.mu.RLock()
	known := slices.Clone(k.definitions[name])
	k.mu.RUnlock()
	known = slices.DeleteFunc(known, func(d definition) bool { return isOthersFixture(d.path, path) || !helm.Reaches(k.Files, d.path, path) })
	if len(known) == 0 {
		return nil
	}
	// Of those that are as near, the first to come before path wins.
	place := placeOf(known, path)
	slices.Reverse(known[:place])
	return slices.MaxFunc(known, func(a, b definition) int { return a.rank(path) - b.rank(path) }).kind
}

// rank is higher for a CRD that shares more folders with a file. Of those that are as near,
// a copy for some release or for a test ranks lower, since it may well be out of date.
func (d definition) rank(path string) int {
	if d.path == path {
		return 2*len(path) + 2
	}
	shared := index.SharedFolder(d.path, path)
	for folder := range strings.SplitSeq(files.Folder(d.path[max(shared-1, 0):]), "/") {
		major, _, hasDot := strings.Cut(strings.TrimPrefix(folder, "v"), ".")
		if isVersion := hasDot && major != "" && strings.Trim(major, "0123456789") == ""; isVersion || folder == "test" || folder == "tests" {
			return 2 * shared
		}
	}
	return 2*shared + 1
}

// Defines reports whether a CRD that a file can see defines a kind.
func (k *Knowledge) Defines(name rules.TypeName, path string) bool {
	return k.definition(name, path) != nil
}

// Definitions returns one definition of each kind that the workspace's CRDs define, as seen from path.
func (k *Knowledge) Definitions(path string) []*schema.Kind {
	k.mu.RLock()
	names := make([]rules.TypeName, 0, len(k.definitions))
	for name := range k.definitions {
		if name != name.AnyVersion() {
			names = append(names, name)
		}
	}
	k.mu.RUnlock()
	var kinds []*schema.Kind
	for _, name := range names {
		if kind := k.definition(name, path); kind != nil {
			kinds = append(kinds, kind)
		}
	}
	return kinds
}

func namesOf(kind *schema.Kind) []rules.TypeName {
	name := rules.TypeName{APIVersion: kind.APIVersion(), Kind: kind.Kind}
	if kind.Served {
		return []rules.TypeName{name, name.AnyVersion()}
	}
	return []rules.TypeName{name}
}

// isOthersFixture reports whether a CRD is test data in a part of the tree that is unrelated to path. Those are often stale.
func isOthersFixture(crd, path string) bool {
	const folder, mavenFolder = "/testdata/", "/src/test/"
	if module, _, found := strings.Cut(crd, mavenFolder); found && !strings.HasPrefix(path, module+"/") {
		return true
	}
	owner := strings.LastIndex(crd, folder)
	if owner < 0 {
		return false
	}
	// A subfolder is one test's own, unless it is there to hold CRDs.
	if test, _, nested := strings.Cut(crd[owner+len(folder):], "/"); nested && !strings.Contains(strings.ToLower(test), "crd") {
		return !strings.HasPrefix(path, crd[:owner]+folder+test+"/")
	}
	return !strings.HasPrefix(path, crd[:owner+1])
}

func placeOf(known []definition, path string) int {
	place, _ := slices.BinarySearchFunc(known, path, func(d definition, path string) int { return strings.Compare(d.path, path) })
	return place
}
