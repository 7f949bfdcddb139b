package substitution

import (
	"path"
	"slices"
	"strings"

	"pulumi-k8s-lsp/internal/files"
	"pulumi-k8s-lsp/internal/rules"
	"pulumi-k8s-lsp/internal/syntax"
)

// openIfTest allows for the objects of KUTTL, Chainsaw and Kyverno tests. They are assertions,
// patches and mock resources, which give only the fields that matter to the test.
func openIfTest(p *rules.Pass) {
	object := p.Object
	if object.Origin != rules.Manifest || p.InTarget() || p.Inclusion().Role == rules.Built || object.Kind == "CustomResourceDefinition" {
		return
	}
	if !isInTest(p.Files, p.Source.Path) {
		return
	}
	object.Root.OpenAll()
	object.Root.Visit(func(n *syntax.Node) {
		n.Items = slices.DeleteFunc(n.Items, func(entry *syntax.Node) bool { return isExpression(entry.Key) })
		if n.Kind == syntax.Null || isExpression(n.Text) {
			n.Forget()
		}
	})
}

// isExpression reports whether a key or value is one of Chainsaw's: "(expression)", or "~.list" for each item.
func isExpression(text string) bool {
	return strings.HasPrefix(text, "(") && strings.Contains(text, ")") || strings.HasPrefix(text, "~") && strings.Contains(text, ".")
}

func isInTest(workspace files.Reader, file string) bool {
	folder := files.Folder(file)
	name := file[len(folder):]
	if strings.Contains(name, "assert") && !strings.Contains(name, "assertion") {
		return true
	}
	if len(name) > 1 && '0' <= name[1] && name[1] <= '9' {
		if entries, _ := workspace.List(folder); slices.ContainsFunc(entries, isKuttlAssertion) {
			return true
		}
	}
	return testFolders.Get(workspace, folder, isTestFolder)
}

func isKuttlAssertion(entry files.Entry) bool {
	step := strings.TrimLeft(entry.Name, "0123456789")
	return step != entry.Name && (strings.HasPrefix(step, "-assert") || strings.HasPrefix(step, "-errors"))
}

var testFolders files.Memo[string, bool]

// isTestFolder reports whether a folder holds a test, or lies in one that is named for a test tool.
func isTestFolder(workspace files.Reader, folder string) bool {
	for _, name := range [...]string{"chainsaw-test.yaml", "chainsaw-test.yml", "kyverno-test.yaml"} {
		if _, found := files.Find(workspace, folder, name); found {
			return true
		}
	}
	isNamedForTool := func(folder string) bool {
		return strings.Contains(folder, "kuttl") || strings.Contains(folder, "chainsaw")
	}
	if !isNamedForTool(folder) {
		return false
	}
	// The name of the repository itself says nothing.
	above := files.FoldersAbove(workspace, folder+"/-")
	return slices.ContainsFunc(above[:max(len(above)-1, 0)], func(folder string) bool { return isNamedForTool(path.Base(folder)) })
}
