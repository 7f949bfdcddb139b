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
	if object.Origin != rules.Manifest || p.InTarget() || p.Inclusion().Role == rules.Built || isWholeDefinition(object) {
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

// isWholeDefinition reports whether an object is a CRD with a schema, which would define nothing if it were open.
func isWholeDefinition(object *rules.Object) bool {
	hasSchema := func(version *syntax.Node) bool { return version.Get("schema").Present() }
	return object.Kind == "CustomResourceDefinition" && slices.ContainsFunc(object.Root.At("spec", "versions").Elements(), hasSchema)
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
	entries, _ := workspace.List(folder)
	isStep := len(name) > 1 && '0' <= name[1] && name[1] <= '9'
	if isStep && slices.ContainsFunc(entries, isKuttlAssertion) || holdsTest(entries) || isNamedForTool(workspace, folder) {
		return true
	}
	// A test may keep the objects that its scripts complete in a folder of their own.
	if !strings.Contains(folder, "test") {
		return false
	}
	above, _ := workspace.List(files.Folder(folder))
	return holdsTest(above) || slices.ContainsFunc(above, isKuttlAssertion)
}

func isKuttlAssertion(entry files.Entry) bool {
	step := strings.TrimLeft(entry.Name, "0123456789")
	return step != entry.Name && (strings.HasPrefix(step, "-assert") || strings.HasPrefix(step, "-errors"))
}

func holdsTest(entries []files.Entry) bool {
	return slices.ContainsFunc([]string{"chainsaw-test.yaml", "chainsaw-test.yml", "kyverno-test.yaml"}, func(name string) bool {
		_, found := files.Named(entries, name)
		return found
	})
}

// isNamedForTool reports whether a folder, or one above it, has the name of a test tool. That of the repository says nothing.
func isNamedForTool(workspace files.Reader, folder string) bool {
	namesTool := func(name string) bool { return strings.Contains(name, "kuttl") || strings.Contains(name, "chainsaw") }
	if !namesTool(folder) {
		return false
	}
	above := files.FoldersAbove(workspace, folder+"/-")
	return slices.ContainsFunc(above[:max(len(above)-1, 0)], func(folder string) bool { return namesTool(path.Base(folder)) })
}
