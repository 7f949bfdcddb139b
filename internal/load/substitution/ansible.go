package substitution

import (
	"path"
	"slices"
	"strings"

	"pulumi-k8s-lsp/internal/files"
)

// isAnsibleTemplate reports whether a file lies beneath the templates folder of a role or playbook.
func isAnsibleTemplate(workspace files.Reader, file string) bool {
	for owner := file; ; {
		cut := strings.LastIndex(owner, "/templates/")
		if cut <= 0 {
			return false
		}
		owner = owner[:cut]
		if isAnsibleRole(workspace, owner) || holdsPlaybooks(workspace, owner) {
			return true
		}
	}
}

func isAnsibleRole(workspace files.Reader, folder string) bool {
	if path.Base(path.Dir(folder)) == "roles" {
		return true
	}
	tasks, _ := workspace.List(folder + "/tasks")
	return slices.ContainsFunc(tasks, func(entry files.Entry) bool { return stem(entry.Name) == "main" })
}

func holdsPlaybooks(workspace files.Reader, folder string) bool {
	if path.Base(folder) == "playbooks" || files.Above(workspace, folder+"/templates", "ansible.cfg") != "" {
		return true
	}
	entries, _ := workspace.List(folder)
	return slices.ContainsFunc(entries, func(entry files.Entry) bool {
		return slices.Contains(playbookNeighbours, stem(entry.Name))
	})
}

// playbookNeighbours are the names, less any YAML extension, that Ansible's layout puts beside templates.
var playbookNeighbours = []string{"playbook", "playbooks", "site", "group_vars", "host_vars", "molecule"}

func stem(name string) string {
	return strings.TrimSuffix(strings.TrimSuffix(name, ".yml"), ".yaml")
}
