package workspace

import (
	"fmt"
	"path"
	"slices"

	"pulumi-k8s-lsp/internal/pulled"
	"pulumi-k8s-lsp/internal/schema"
)

// loadPulled reads the folder that an index of pulled schemas lies in.
func loadPulled(indexFile string) loadedSchemas {
	text, err := readText(indexFile)
	if err != nil {
		return loadedSchemas{failures: []error{describe(indexFile, err)}}
	}
	index, err := pulled.ParseIndex(text)
	if err != nil {
		return loadedSchemas{failures: []error{fmt.Errorf("cannot load schemas from %s: %w", indexFile, err)}}
	}
	folder := path.Dir(indexFile)
	// The folder may be untrusted, so a link in it must not lead out.
	disk, loaded := NewDisk(folder), loadedSchemas{release: pulled.Release(index.KubernetesVersion), pulledTo: folder}
	var names []string
	for _, file := range index.Files() {
		names = append(names, path.Join(folder, file))
	}
	var found [][]*schema.Kind
	found, loaded.failures = readSchemaFiles(names, disk.Read)
	for i, kinds := range found {
		loaded.kinds = append(loaded.kinds, slices.DeleteFunc(kinds, func(kind *schema.Kind) bool {
			return i >= len(index.CRDs) && !index.Supplies(kind.APIVersion(), kind.Kind)
		})...)
	}
	return loaded
}

// lastPulled returns the last of some schema paths that holds a pulled folder, if any does.
func (w *Workspace) lastPulled(paths []string) loadedSchemas {
	for _, given := range slices.Backward(paths) {
		if loaded := w.schemasAt(given); loaded.release != 0 {
			return loaded
		}
	}
	return loadedSchemas{}
}

// PulledFolder returns the folder of pulled schemas that a file is checked against, or "".
func (w *Workspace) PulledFolder(file string) string {
	return w.lastPulled(w.choices(file).Schemas).pulledTo
}
