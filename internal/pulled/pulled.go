// Package pulled writes and reads a folder of one cluster's schemas. It talks to no cluster.
package pulled

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"slices"
	"strconv"
	"strings"

	"pulumi-k8s-lsp/internal/schema"
)

const (
	// IndexName is the file that marks a folder as pulled, and lists what it holds.
	IndexName = "pulled-schemas.json"
	// DefaultFolder is where schemas go unless the user says otherwise.
	DefaultFolder = "cluster-schemas"
	// formatVersion goes up when an older program could misread the folder.
	formatVersion = 1
)

// Index is the content of IndexName. It holds no time, address or name of the cluster.
type Index struct {
	FormatVersion     int    `json:"formatVersion"`
	KubernetesVersion string `json:"kubernetesVersion"`
	// CRDs are files, by their path in the folder.
	CRDs    []string   `json:"crds"`
	OpenAPI []Document `json:"openapi"`
}

// Document is an OpenAPI document, with the kinds in it that can be created and have no CRD in the folder.
type Document struct {
	File       string   `json:"file"`
	APIVersion string   `json:"apiVersion"`
	Kinds      []string `json:"kinds,omitempty"`
}

// ParseIndex refuses a folder that a later program wrote.
func ParseIndex(text string) (*Index, error) {
	var head struct{ FormatVersion int }
	var index Index
	switch err := json.Unmarshal([]byte(text), &head); {
	case err != nil:
		return nil, fmt.Errorf("it is damaged; pull the schemas again: %w", err)
	case head.FormatVersion > formatVersion:
		return nil, fmt.Errorf(
			"it has format version %d, and this program reads only up to %d; upgrade pulumi-k8s-lsp, or pull the schemas again",
			head.FormatVersion, formatVersion)
	case head.FormatVersion < 1 || json.Unmarshal([]byte(text), &index) != nil || Release(index.KubernetesVersion) == 0:
		return nil, errors.New("it is damaged; pull the schemas again")
	}
	for _, file := range index.Files() {
		if !fs.ValidPath(file) || strings.ContainsAny(file, `\:`) {
			return nil, fmt.Errorf("it names %q, which is not in its folder", file)
		}
	}
	return &index, nil
}

// Release returns the bundled release that is nearest to a server's version, or 0 if that is no version.
func Release(version string) schema.Release {
	if minor := minorOf(version); minor > 0 {
		return min(max(minor, schema.Oldest), schema.Newest)
	}
	return 0
}

func minorOf(version string) schema.Release {
	rest, _ := strings.CutPrefix(version, "v1.")
	digits, _, _ := strings.Cut(rest, ".")
	minor, _ := strconv.Atoi(digits)
	return schema.Release(minor)
}

// Files returns the files that are worth reading. The bundle knows more of a built-in kind than a
// server publishes, and costs nothing to load, so a document counts only for the kinds that the bundle lacks.
func (x *Index) Files() []string {
	files := slices.Clone(x.CRDs)
	for _, document := range x.OpenAPI {
		if slices.ContainsFunc(document.Kinds, func(kind string) bool { return x.Supplies(document.APIVersion, kind) }) {
			files = append(files, document.File)
		}
	}
	return files
}

// Supplies reports whether a kind's schema is to come from an OpenAPI document of the folder.
func (x *Index) Supplies(apiVersion, kind string) bool {
	release := Release(x.KubernetesVersion)
	bundled := schema.Bundled(release).Kind(apiVersion, kind)
	if bundled != nil && bundled.Served && release == minorOf(x.KubernetesVersion) {
		return false
	}
	return slices.ContainsFunc(x.OpenAPI, func(document Document) bool {
		return document.APIVersion == apiVersion && slices.Contains(document.Kinds, kind)
	})
}
