package pulled

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

const (
	crdFolder     = "crds"
	openAPIFolder = "openapi"
	kindExtension = "x-kubernetes-group-version-kind"
)

// Contents is what a cluster publishes, as decoded JSON.
type Contents struct {
	KubernetesVersion string
	CRDs              []any
	// OpenAPI holds version 3 documents by apiVersion.
	OpenAPI map[string]any
}

// Write replaces a folder in one step. The same contents give the same bytes.
func (c *Contents) Write(folder string) error {
	if err := c.write(filepath.Clean(folder)); err != nil {
		return fmt.Errorf("cannot write schemas to %s: %w", folder, err)
	}
	return nil
}

func (c *Contents) write(folder string) error {
	if err := errors.Join(checkReplaceable(folder), os.MkdirAll(filepath.Dir(folder), 0o755)); err != nil {
		return err
	}
	scratch, err := os.MkdirTemp(filepath.Dir(folder), ".pulumi-k8s-lsp-*")
	if err != nil {
		return err
	}
	defer func() { _ = os.RemoveAll(scratch) }()
	draft := filepath.Join(scratch, "new")
	for name, value := range c.files() {
		if err := writeJSON(filepath.Join(draft, filepath.FromSlash(name)), value); err != nil {
			return err
		}
	}
	if _, err := os.Lstat(folder); errors.Is(err, fs.ErrNotExist) {
		return os.Rename(draft, folder)
	}
	if exchange(draft, folder) == nil {
		return nil
	}
	// Where folders cannot be exchanged there is a moment with none, but never one with a mixture.
	old := filepath.Join(scratch, "old")
	if err := os.Rename(folder, old); err != nil {
		return err
	}
	if err := os.Rename(draft, folder); err != nil {
		return errors.Join(err, os.Rename(old, folder))
	}
	return nil
}

// checkReplaceable fails for a folder that holds anything which a pull did not put there.
func checkReplaceable(folder string) error {
	info, err := os.Lstat(folder)
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	} else if err != nil {
		return err
	} else if !info.IsDir() {
		return errors.New("it is a file or a link, not a folder")
	}
	var index Index
	written, indexFile := map[string]bool{}, filepath.Join(folder, IndexName)
	// An untrusted link could lead anywhere, such as to a device that never ends.
	if info, err := os.Lstat(indexFile); err == nil && info.Mode().IsRegular() {
		// An index that cannot be read lists no file.
		text, _ := os.ReadFile(indexFile)
		_ = json.Unmarshal(text, &index)
		written[IndexName] = true
	}
	for _, file := range index.CRDs {
		written[file] = true
	}
	for _, document := range index.OpenAPI {
		written[document.File] = true
	}
	return fs.WalkDir(os.DirFS(folder), ".", func(name string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() && !written[name] && entry.Name() != ".DS_Store" {
			return fmt.Errorf("it holds %s, which a pull did not put there and would delete; choose another folder", name)
		}
		return err
	})
}

func (c *Contents) files() map[string]any {
	index := &Index{FormatVersion: formatVersion, KubernetesVersion: c.KubernetesVersion, CRDs: []string{}}
	files, defined := map[string]any{IndexName: index}, map[string]bool{}
	for _, crd := range c.CRDs {
		name, spec := fmt.Sprint(entry(crd, "metadata")["name"]), maps.Clone(entry(crd, "spec"))
		// The webhook's certificate changes by itself, and says nothing of the schema.
		delete(spec, "conversion")
		file := fileName(crdFolder, name)
		files[file] = map[string]any{
			"apiVersion": "apiextensions.k8s.io/v1", "kind": "CustomResourceDefinition",
			"metadata": map[string]any{"name": name}, "spec": spec,
		}
		index.CRDs, defined[fmt.Sprint(spec["group"], "/", entry(spec, "names")["kind"])] = append(index.CRDs, file), true
	}
	slices.Sort(index.CRDs)
	for _, apiVersion := range slices.Sorted(maps.Keys(c.OpenAPI)) {
		document := Document{File: fileName(openAPIFolder, apiVersion), APIVersion: apiVersion}
		files[document.File], document.Kinds = trim(c.OpenAPI[apiVersion], defined)
		index.OpenAPI = append(index.OpenAPI, document)
	}
	return files
}

// trim keeps of a document's paths only what tells a kind's scope and plural, and returns the kinds that no CRD defines.
func trim(document any, defined map[string]bool) (trimmed map[string]any, kinds []string) {
	paths := map[string]any{}
	for path, operations := range entry(document, "paths") {
		if kind := entry(entry(operations, "post"), kindExtension); kind != nil && !strings.Contains(path, "{name}") {
			paths[path] = map[string]any{"post": map[string]any{kindExtension: kind}}
			if !defined[fmt.Sprint(kind["group"], "/", kind["kind"])] {
				kinds = append(kinds, fmt.Sprint(kind["kind"]))
			}
		} else if strings.HasSuffix(path, "/{name}/status") {
			paths[path] = map[string]any{}
		}
	}
	slices.Sort(kinds)
	whole, _ := document.(map[string]any)
	components := map[string]any{"schemas": entry(whole["components"], "schemas")}
	trimmed = map[string]any{"openapi": whole["openapi"], "info": whole["info"], "paths": paths, "components": components}
	return trimmed, slices.Compact(kinds)
}

func entry(mapping any, key string) map[string]any {
	outer, _ := mapping.(map[string]any)
	inner, _ := outer[key].(map[string]any)
	return inner
}

// fileName makes one harmless file name of a name from the server.
func fileName(folder, name string) string {
	return folder + "/" + strings.Map(func(r rune) rune {
		if r >= 'a' && r <= 'z' || r >= '0' && r <= '9' || r == '.' || r == '-' {
			return r
		}
		return '_'
	}, name) + ".json"
}

func writeJSON(path string, value any) error {
	var text bytes.Buffer
	encoder := json.NewEncoder(&text)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", " ")
	if err := errors.Join(encoder.Encode(value), os.MkdirAll(filepath.Dir(path), 0o755)); err != nil {
		return err
	}
	return os.WriteFile(path, text.Bytes(), 0o644)
}
