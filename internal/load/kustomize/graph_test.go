package kustomize

import (
	"fmt"
	"testing"
	"testing/fstest"

	"pulumi-k8s-lsp/internal/files"
	"pulumi-k8s-lsp/internal/rules"
)

func TestAHugeWorkspaceIsSearchedAroundTheFile(t *testing.T) {
	for _, test := range []struct {
		otherFolders int
		findsFar     bool
	}{{10, true}, {maxFolders, false}} {
		tree := fstest.MapFS{
			"repo/apps/shop/base/near.yaml":         {},
			"repo/apps/shop/base/far.yaml":          {},
			"repo/apps/live/kustomization.yaml":     {Data: []byte("resources: [../shop/base/near.yaml]\n")},
			"repo/clusters/prod/kustomization.yaml": {Data: []byte("resources: [../../apps/shop/base/far.yaml]\n")},
		}
		for i := range test.otherFolders {
			tree[fmt.Sprintf("repo/other/%d/file", i)] = &fstest.MapFile{}
		}
		workspace := files.FromFS(tree)
		near := listedUse(workspace, "/repo/apps/shop/base/near.yaml", rules.Far)
		far := listedUse(workspace, "/repo/apps/shop/base/far.yaml", rules.Far)
		if near == nil || (far != nil) != test.findsFar {
			t.Errorf("beside %d folders: found the near kustomization: %v; the far one: %v", test.otherFolders, near != nil, far != nil)
		}
	}
}
