package pulumi

import (
	"cmp"
	"path"
	"regexp"
	"strings"
	"sync"

	"pulumi-k8s-lsp/internal/files"
	"pulumi-k8s-lsp/internal/rules"
	"pulumi-k8s-lsp/internal/schema"
	"pulumi-k8s-lsp/internal/syntax"
)

// generatedPackage starts the name of an SDK that is generated into the workspace, as by crd2pulumi. Its path follows.
const generatedPackage = "generated:"

type generatedClass struct{ location, path string }

var generatedTokens files.Memo[generatedClass, string]

var kubernetesToken = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`["'](kubernetes:[\w.-]+/\w+:(\w+))["']`) })

// generatedToken returns the token that a class's own file names. Location is the file or folder that was imported.
func generatedToken(workspace files.Reader, location string, members []string) string {
	return generatedTokens.Get(workspace, generatedClass{location, strings.Join(members, "/")}, func(workspace files.Reader, key generatedClass) string {
		folder := key.location
		if files.IsFile(workspace, folder) {
			folder = path.Dir(folder)
		}
		class := path.Base(key.path)
		entries, _ := workspace.List(path.Join(folder, path.Dir(key.path)))
		for _, entry := range entries {
			if stem, _, _ := strings.Cut(entry.Name, "."); letters(stem) != letters(class) {
				continue
			}
			text, _ := workspace.Read(path.Join(folder, path.Dir(key.path), entry.Name))
			for _, match := range kubernetesToken().FindAllStringSubmatch(text, -1) {
				// The tokens of its aliases, in other versions, are there too.
				if match[2] == class && strings.HasSuffix(match[1], "/"+path.Base(path.Join(folder, path.Dir(key.path)))+":"+class) {
					return match[1]
				}
			}
		}
		return "generated:index:" + class
	})
}

// letters returns what a name has in common with its spellings in every language.
func letters(name string) string {
	return strings.Map(func(r rune) rune {
		if r == '_' || r == '-' || r == '$' {
			return -1
		}
		return r
	}, strings.ToLower(name))
}

// guessedToken is for a package of CRDs that is not in sight, whose modules are named for a group's first label and a version.
func (h *host) guessedToken(path []string) (token string) {
	if len(path) != 3 {
		return ""
	}
	for _, kind := range h.project.kinds(h.catalog) {
		if label, _, _ := strings.Cut(kind.Group, "."); kind.Kind == path[2] && kind.Version == path[1] && letters(label) == letters(path[0]) && kind.Custom {
			if token != "" {
				return unreadPackage + ":" + path[0] + "/" + path[1] + ":" + path[2]
			}
			token = tokenOf(kind.APIVersion(), kind.Kind)
		}
	}
	return cmp.Or(token, unreadPackage+":"+path[0]+"/"+path[1]+":"+path[2])
}

// unreadPackage stands in the token of a Kubernetes object whose kind cannot be told from its class.
const unreadPackage = "unread"

// isUnread reports whether a token is that of a Kubernetes object whose inputs we cannot read.
func isUnread(token string) bool {
	return strings.HasPrefix(token, unreadPackage+":") || strings.HasPrefix(token, "kubernetesx:") && lastPart(token) != "PodBuilder"
}

// unreadType names such an object in a summary.
func unreadType(token string) rules.TypeName {
	if apiVersion, kind, _ := splitToken(token); apiVersion != "" {
		return rules.TypeName{APIVersion: apiVersion, Kind: kind}
	}
	return rules.TypeName{APIVersion: "@pulumi/kubernetesx", Kind: lastPart(token)}
}

// matchGeneratedKeys gives the keys of a generated class's inputs the names that its schema has. Until
// that is known they can only be guessed, since the spellings of the languages lose capitals and dashes.
func matchGeneratedKeys(pass *rules.Pass) {
	r, isResource := pass.Object.Deployer.(*Resource)
	if isResource && r.generated && pass.Object.Schema != nil {
		r.Program.matchKeys(r.Inputs, pass.Object.Schema.Type())
	}
}

func (p *Program) matchKeys(n *syntax.Node, t *schema.Type) {
	if t == nil {
		return
	}
	isRespelt := n.Style == syntax.Call || p.idioms().respellsMappings
	for _, item := range n.Items {
		switch n.Kind {
		case syntax.Choice:
			p.matchKeys(item, t)
		case syntax.List:
			p.matchKeys(item, t.Elem)
		default:
			if written := item.KeySpan.Text(); isRespelt && t.Field(item.Key) == nil {
				if field := p.respeltField(t, strings.Trim(written, `"'`)); field != nil {
					item.Key = field.Name
				}
			}
			p.matchKeys(item, t.Child(item.Key))
		}
	}
}
