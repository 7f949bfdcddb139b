package engine

import (
	"cmp"
	"slices"
	"strings"

	"pulumi-k8s-lsp/internal/load"
	"pulumi-k8s-lsp/internal/reads"
	"pulumi-k8s-lsp/internal/rules"
	"pulumi-k8s-lsp/internal/syntax"
)

// Discover returns the files that one directly brings into its targets.
func (e *Engine) Discover(known *Knowledge, file File) (includes []load.Include) {
	if len(file.Text) > syntax.MaxFileSize || e.choices(file.Path).Excluded {
		return nil
	}
	input := e.input(known, file)
	for _, loader := range loaders {
		includes = append(includes, loader.Includes(input)...)
	}
	for i := range includes {
		includes[i].From = file.Path
	}
	slices.SortFunc(includes, compareIncludes)
	return slices.Compact(includes)
}

func compareIncludes(a, b load.Include) int {
	return cmp.Or(strings.Compare(a.Path, b.Path), strings.Compare(a.From, b.From), cmp.Compare(a.Role, b.Role),
		strings.Compare(a.Selector.Kind, b.Selector.Kind), strings.Compare(a.Selector.Group, b.Selector.Group),
		strings.Compare(a.Selector.Version, b.Selector.Version))
}

var includerKeys = reads.NewSpace()

// Declare replaces what a file includes with what Discover returned.
func (k *Knowledge) Declare(path string, includes []load.Include) {
	k.graph.Changed(k.replaceIncludes(path, includes)...)
}

func (k *Knowledge) replaceIncludes(path string, includes []load.Include) (changed []reads.Key) {
	k.mu.Lock()
	defer k.mu.Unlock()
	former := k.includes[path]
	for _, include := range former {
		if _, stays := slices.BinarySearchFunc(includes, include, compareIncludes); stays {
			continue
		}
		// Readers hold on to the lists, so each change makes a new one.
		rest := slices.DeleteFunc(slices.Clone(k.includers[include.Path]), func(other load.Include) bool { return other == include })
		setOrDelete(k.includers, include.Path, rest)
		changed = append(changed, includerKeys.Key(include.Path))
	}
	for _, include := range includes {
		if _, stays := slices.BinarySearchFunc(former, include, compareIncludes); stays {
			continue
		}
		others := k.includers[include.Path]
		place, _ := slices.BinarySearchFunc(others, include, compareIncludes)
		// Adding at the end changes nothing that a reader can see.
		if place < len(others) {
			others = slices.Clip(others)
		}
		k.includers[include.Path] = slices.Insert(others, place, include)
		changed = append(changed, includerKeys.Key(include.Path))
	}
	setOrDelete(k.includes, path, includes)
	return changed
}

func setOrDelete[T any](lists map[string][]T, key string, list []T) {
	if len(list) == 0 {
		delete(lists, key)
	} else {
		lists[key] = list
	}
}

// Includes returns what a file directly includes.
func (k *Knowledge) Includes(path string) []load.Include {
	k.mu.RLock()
	defer k.mu.RUnlock()
	return k.includes[path]
}

// Includers returns the includes that name a file.
func (k *Knowledge) Includers(path string) []load.Include {
	if k.record != nil {
		k.record.Add(includerKeys.Key(path))
	}
	k.mu.RLock()
	defer k.mu.RUnlock()
	return k.includers[path]
}

// inclusionOf returns how other files use a file.
func (k *Knowledge) inclusionOf(path string) (inclusion rules.Inclusion) {
	for _, include := range k.Includers(path) {
		switch {
		case include.Role > inclusion.Role:
			inclusion = include.Inclusion
		case include.Role == inclusion.Role && include.Selector.Kind != inclusion.Selector.Kind:
			// A patch for several kinds has no one schema.
			inclusion.Selector = rules.Selector{Given: true, Kind: ".*"}
		}
	}
	return inclusion
}

// Deployers returns the files that include any of some, directly or through others, nearest first.
func (k *Knowledge) Deployers(paths ...string) (deployers []string) {
	seen := map[string]bool{}
	for queue := slices.Clone(paths); len(queue) > 0; queue = queue[1:] {
		for _, include := range k.Includers(queue[0]) {
			if !seen[include.From] {
				seen[include.From] = true
				deployers = append(deployers, include.From)
				queue = append(queue, include.From)
			}
		}
	}
	return deployers
}
