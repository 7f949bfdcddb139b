package kustomize

import "pulumi-k8s-lsp/internal/files"

var children files.Memo[string, []string]

// childrenOf returns the kustomizations that one lists.
func childrenOf(workspace files.Reader, file string) []string {
	return children.Get(workspace, file, func(workspace files.Reader, file string) (listed []string) {
		k := kustomizationAt(workspace, file)
		if k == nil {
			return nil
		}
		for _, item := range k.items("resources", "bases", "components", "generators", "transformers") {
			if found := locate(workspace, k.folder, textOf(item)); found.kind == directory {
				listed = append(listed, FileIn(workspace, found.path))
			}
		}
		return listed
	})
}

// reaches reports whether one kustomization includes another, however indirectly.
// Asking before each step keeps a base's build the same whichever way it was reached.
func reaches(workspace files.Reader, from, to string) bool {
	seen := map[string]bool{}
	for queue := []string{from}; len(queue) > 0; queue = queue[1:] {
		for _, child := range childrenOf(workspace, queue[0]) {
			if child == to {
				return true
			}
			if !seen[child] {
				seen[child] = true
				queue = append(queue, child)
			}
		}
	}
	return false
}

// isInCycle reports whether a kustomization includes itself. It is then a target, since there may be none above it.
func isInCycle(workspace files.Reader, file string) bool { return reaches(workspace, file, file) }
