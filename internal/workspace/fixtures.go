package workspace

import (
	"path"
	"slices"
	"strings"

	"pulumi-k8s-lsp/internal/engine"
	"pulumi-k8s-lsp/internal/files"
	"pulumi-k8s-lsp/internal/rules"
)

// Test data is often wrong on purpose, and vendored code is not the user's to mend.
// A walk passes over such folders beneath it, unless something deploys them.

// fixtureFolderOf returns the outermost such folder between top and a file, or "".
func (t *Targets) fixtureFolderOf(file, top string) (found string) {
	for folder := path.Dir(file); len(folder) > len(top); folder = path.Dir(folder) {
		switch path.Base(folder) {
		case "testdata", "__snapshot__", "__snapshots__", ".snapshots", "__fixtures__":
			found = folder
		case "vendor":
			if _, isGo := files.Find(t.disk, folder, "modules.txt"); isGo {
				found = folder
			}
		}
	}
	return found
}

func (t *Targets) setFixturesAside() {
	t.files = slices.DeleteFunc(t.files, func(file target) bool {
		if file.fixtures != "" {
			t.fixtures = append(t.fixtures, file)
		}
		return file.fixtures != ""
	})
}

// admitDeployed makes targets of the fixtures that some checked files deploy.
func (t *Targets) admitDeployed(results []*engine.Result) {
	if len(t.fixtures) == 0 {
		return
	}
	deployed := map[string]bool{}
	for _, result := range results {
		if result == nil {
			continue
		}
		for _, named := range result.DeployedPaths() {
			// Flux and Argo CD name paths from the repository's root.
			deployed[path.Join(path.Dir(result.Path), named)] = true
			deployed[path.Join(t.Root(), named)] = true
		}
	}
	t.fixtures = slices.DeleteFunc(t.fixtures, func(file target) bool {
		for place := file.path; len(place) >= len(file.fixtures); place = path.Dir(place) {
			if deployed[place] {
				t.files = append(t.files, file)
				return true
			}
		}
		return false
	})
}

// unreadFixtures lists the folders that were passed over.
func (t *Targets) unreadFixtures() (unread []rules.Unread) {
	for _, file := range t.fixtures {
		reason := "it holds test data; name it to check it"
		if strings.HasSuffix(file.fixtures, "/vendor") {
			reason = "it holds vendored code; name it to check it"
		}
		unread = append(unread, rules.Unread{Path: file.fixtures, Reason: reason})
	}
	return slices.Compact(unread)
}
