package rules

import (
	"pulumi-k8s-lsp/internal/files"
	"pulumi-k8s-lsp/internal/index"
)

// Use is what other files say of a file, such as that it is a patch. Findings
// hold for as long as the file's use compares equal.
type Use any

// Reach says how far to look for a file's use.
type Reach uint8

// The reaches.
const (
	// Near is tried for every file, so it costs next to nothing where no folder above suggests a use.
	Near Reach = iota
	// Far searches the workspace. It is tried before a file gets an error.
	Far
)

// UseFinder finds uses. Each function returns nil if there is none.
type UseFinder struct {
	// Listed goes by the files that list others.
	Listed func(workspace files.Reader, path string, reach Reach) Use
	// Deployed adds what the workspace's objects do to the file on its way to a cluster.
	Deployed func(workspace files.Reader, path string, objects *index.Index) Use
}

// FindDeployedUse returns a use that says more than FindUse can, or nil.
func (r *Registry) FindDeployedUse(workspace files.Reader, path string, objects *index.Index) Use {
	if r.uses == nil {
		return nil
	}
	return r.uses.Deployed(workspace, path, objects)
}

// FindUse returns what other files say of the one at path, or nil.
func (r *Registry) FindUse(workspace files.Reader, path string, reach Reach) Use {
	if r.uses == nil {
		return nil
	}
	return r.uses.Listed(workspace, path, reach)
}

// Use returns what other files say of the one being checked, or nil.
func (p *Pass) Use() Use { return p.world.Use }
