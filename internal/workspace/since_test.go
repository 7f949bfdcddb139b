package workspace_test

import (
	"os/exec"
	"strings"
	"testing"

	"pulumi-k8s-lsp/internal/testenv"
	"pulumi-k8s-lsp/internal/workspace"
)

func TestAnEditIsCheckedAsAnUpdate(t *testing.T) {
	git := testenv.Program(t, "git")
	const class = "{apiVersion: storage.k8s.io/v1, kind: StorageClass, metadata: {name: a}, provisioner: first}\n"
	e := newEditor(t, map[string]string{"class.yaml": class, ".git/HEAD": "ref: refs/heads/main\n"}, workspace.Options{})
	for _, command := range []string{"init -q", "add .", "-c user.name=a -c user.email=a@example.com -c commit.gpgsign=false commit -qm a"} {
		if output, err := exec.Command(git, append([]string{"-C", e.folder}, strings.Fields(command)...)...).CombinedOutput(); err != nil {
			t.Fatalf("%v: %s", err, output)
		}
	}
	e.session.Configure([]string{e.folder}, workspace.Options{Since: "HEAD"})
	e.edit("class.yaml", strings.Replace(class, "first", "second", 1))
	e.expect("class.yaml immutable-field")
	e.edit("class.yaml", class)
	e.expect()
}
