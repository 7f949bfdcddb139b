package engine

import (
	"cmp"
	"path"
	"slices"
	"sync"

	"pulumi-k8s-lsp/internal/files"
	"pulumi-k8s-lsp/internal/load"
	"pulumi-k8s-lsp/internal/load/pulumi"
	"pulumi-k8s-lsp/internal/rules"
	"pulumi-k8s-lsp/internal/schema"
	"pulumi-k8s-lsp/internal/syntax"
	"pulumi-k8s-lsp/internal/syntax/placeholder"
)

// Revision is the workspace as it was, against which changes are checked as updates.
type Revision struct {
	Known *Knowledge
	// Had reports whether a file had just this text.
	Had func(path, text string) bool
}

func (e *Engine) revisionOf(path string) *Revision {
	if e.Since == nil {
		return nil
	}
	return e.Since(path)
}

// formerIn returns rules.World's Former for a file's own objects, or nil if the file is unchanged.
func (e *Engine) formerIn(known *Knowledge, file File) func(*rules.Object) *syntax.Node {
	revision := e.revisionOf(file.Path)
	if revision == nil || revision.Had(file.Path, file.Text) {
		return nil
	}
	return pairing(func() (objects []*rules.Object) {
		// An object may have come from a file of the same folder that has gone.
		folder := path.Dir(file.Path)
		entries, _ := revision.Known.Files.List(folder)
		for _, entry := range entries {
			name := path.Join(folder, entry.Name)
			if _, stays := files.Find(known.Files, folder, entry.Name); name != file.Path && (stays || !IsCandidate(name)) {
				continue
			}
			if text, err := revision.Known.Files.Read(name); err == nil {
				objects = append(objects, e.Written(revision.Known, File{Path: name, Text: text}).Objects...)
			}
		}
		// A template by itself has every branch at once. Its chart's targets are compared instead.
		return slices.DeleteFunc(objects, func(object *rules.Object) bool { return object.Origin == rules.Template })
	})
}

// formerTargets returns a function that gives Former for each target of a file, or nil for one whose files are all unchanged.
func (e *Engine) formerTargets(known *Knowledge, file File) func(*load.Target) func(*rules.Object) *syntax.Node {
	revision := e.revisionOf(file.Path)
	targets := sync.OnceValue(func() []*load.Target {
		text, err := revision.Known.Files.Read(file.Path)
		if err != nil {
			return nil
		}
		return e.Targets(revision.Known, File{Path: file.Path, Text: text})
	})
	hasChanged := func(path string) bool {
		text, err := known.Files.Read(path)
		return err == nil && !revision.Had(path, text)
	}
	return func(target *load.Target) func(*rules.Object) *syntax.Node {
		if revision == nil || target.Failed || target.IsForced || !hasChanged(file.Path) && !slices.ContainsFunc(target.Files, hasChanged) {
			return nil
		}
		return pairing(func() (objects []*rules.Object) {
			for _, former := range targets() {
				if former.Path == target.Path && former.Destination == target.Destination && !former.Failed {
					objects = append(objects, former.Objects...)
				}
			}
			return objects
		})
	}
}

// identity is what makes two objects one to the cluster, or to Pulumi if that chooses the name.
type identity struct{ group, kind, namespace, name, logicalName string }

func identityOf(object *rules.Object) (id identity, isKnown bool) {
	metadata := object.Root.Get("metadata")
	id.group, _ = schema.SplitAPIVersion(object.APIVersion)
	id.kind = object.Kind
	namespace := metadata.Get("namespace")
	if id.name, isKnown = metadata.Get("name").Str(); namespace != nil {
		// Where it is unknown, the same text stands for the same namespace.
		id.namespace = cmp.Or(namespace.Text, namespace.Span.Text())
	}
	if resource, isResource := object.Deployer.(*pulumi.Resource); isResource && !isKnown {
		id.logicalName, isKnown = resource.Name.Str()
	}
	return id, isKnown && object.Origin != rules.Patch
}

// pairing loads the former objects when one is first asked for. Two that have one identity pair with nothing.
func pairing(former func() []*rules.Object) func(*rules.Object) *syntax.Node {
	byIdentity := sync.OnceValue(func() map[identity][]*rules.Object {
		all := map[identity][]*rules.Object{}
		for _, object := range former() {
			if id, isKnown := identityOf(object); isKnown {
				all[id] = append(all[id], object)
			}
		}
		return all
	})
	return func(object *rules.Object) *syntax.Node {
		id, isKnown := identityOf(object)
		if !isKnown || len(byIdentity()[id]) != 1 || byIdentity()[id][0].APIVersion != object.APIVersion {
			return nil
		}
		root := byIdentity()[id][0].Root.Clone()
		placeholder.Forget(root)
		return root
	}
}
