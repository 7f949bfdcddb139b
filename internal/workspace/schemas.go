package workspace

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path"
	"slices"
	"strings"

	"pulumi-k8s-lsp/internal/engine"
	"pulumi-k8s-lsp/internal/parallel"
	"pulumi-k8s-lsp/internal/pulled"
	"pulumi-k8s-lsp/internal/schema"
)

// loadSchemas reads CRDs and OpenAPI documents. A folder may hold other files too, but must hold some schema.
func loadSchemas(given string) (loaded loadedSchemas) {
	names, failures := schemaFiles(given)
	names = slices.DeleteFunc(names, func(name string) bool {
		if path.Base(name) != pulled.IndexName {
			return false
		}
		folder := loadPulled(name)
		loaded.kinds, failures = append(loaded.kinds, folder.kinds...), append(failures, folder.failures...)
		loaded.release, loaded.pulledTo = folder.release, folder.pulledTo
		return true
	})
	found, unread := readSchemaFiles(names, readText)
	loaded.kinds, loaded.failures = append(loaded.kinds, slices.Concat(found...)...), append(failures, unread...)
	if len(loaded.kinds) == 0 && len(loaded.failures) == 0 && loaded.release == 0 {
		loaded.failures = append(loaded.failures, errors.New("found no CRD or OpenAPI document in "+given))
	}
	return loaded
}

// readSchemaFiles returns the kinds of each file.
func readSchemaFiles(names []string, read func(string) (string, error)) (found [][]*schema.Kind, failures []error) {
	found = make([][]*schema.Kind, len(names))
	return found, parallel.Failures(context.Background(), len(names), func(i int) error {
		text, err := read(names[i])
		if err != nil {
			return describe(names[i], err)
		}
		if found[i], err = schema.Read(names[i], text); err != nil {
			return fmt.Errorf("cannot load schemas from %s: %w", names[i], err)
		}
		return nil
	})
}

func schemaFiles(given string) ([]string, []error) {
	resolved, err := Resolve(given)
	if err != nil {
		return nil, []error{describe(given, err)}
	}
	if info, err := os.Stat(resolved); err != nil || !info.IsDir() {
		return []string{given}, nil
	}
	paths, _, failures := NewDisk(resolved).Walk(resolved)
	for i, path := range paths {
		if rest, inside := strings.CutPrefix(path, resolved); inside {
			paths[i] = strings.TrimSuffix(given, "/") + rest
		}
	}
	return slices.DeleteFunc(paths, func(path string) bool { return engine.File{Path: path}.IsProgram() }), failures
}

// CatalogHere returns the catalog that checks files in the working directory.
func CatalogHere(options Options) (*schema.Catalog, []error) {
	here, err := Resolve(".")
	if err != nil {
		return nil, []error{describe("the working directory", err)}
	}
	w, failures := New(NewDisk(rootOf(here, here)), options)
	if nearest := w.settingsIn(here); nearest != nil {
		failures = append(failures, w.failuresOf(nearest, nearest.source.Path)...)
	}
	return w.Engine(path.Join(here, "manifest.yaml")).Catalog, failures
}
