package kustomize

import (
	"path"
	"slices"
	"strings"

	"pulumi-k8s-lsp/internal/files"
	"pulumi-k8s-lsp/internal/rules"
	"pulumi-k8s-lsp/internal/syntax"
)

// use is what kustomizations make of one file. With neither owners nor targets, it is no manifest.
type use struct {
	// owners list the file as a resource.
	owners []*layer
	// deployers are the Flux Kustomizations that build it.
	deployers []*layer
	// targets has one for each time that the file is listed as a patch, nil where none is given.
	targets []*syntax.Node
}

// unlisted is the use of a patch that no kustomization lists at present.
var unlisted = &use{targets: []*syntax.Node{nil}}

// findUse keeps a nil *use from becoming a Use that is not nil.
func findUse(workspace files.Reader, file string, reach rules.Reach) rules.Use {
	if found := listedUse(workspace, file, reach); found != nil {
		return found
	}
	return nil
}

func listedUse(workspace files.Reader, file string, reach rules.Reach) *use {
	folder := files.Folder(file)
	nearest := nearestLayer(workspace, folder)
	if reach == rules.Near && (nearest == "" || slices.Contains(fileNames, path.Base(file))) {
		return nil
	}
	g := graphAround(workspace, folder)
	if found := g.uses[file]; found != nil {
		return found
	}
	if own := g.layers[nearest]; own != nil {
		return own.guessUse(strings.TrimPrefix(file[len(nearest):], "/"))
	}
	return nil
}

type nearKey string

// nearestLayer returns the nearest folder at or above one that has a kustomization, or "".
func nearestLayer(workspace files.Reader, folder string) string {
	return workspace.Memo(nearKey(folder), func() any {
		switch parent := files.Folder(folder); {
		case fileIn(workspace, folder) != "":
			return folder
		case parent != folder && strings.Contains(parent, "/"):
			return nearestLayer(workspace, parent)
		}
		return ""
	}).(string)
}

// guessUse is for a file below the layer that nothing lists. Such files often wait in a comment to be switched on.
func (l *layer) guessUse(name string) *use {
	if lower := strings.ToLower(name); strings.Contains(strings.ReplaceAll(lower, "dispatch", ""), "patch") {
		return unlisted
	}
	return l.mentions()[lastWord(name)]
}

func (l *layer) findMentions() map[string]*use {
	mentions, owned, section := map[string]*use{}, &use{owners: []*layer{l}}, ""
	for line := range strings.Lines(l.root.Span.Source.Text) {
		content := strings.Trim(line, "# \r\n")
		if key, isKey := strings.CutSuffix(content, ":"); isKey && kustomizationKind.Type().Field(key) != nil {
			section = key
		}
		switch name := strings.TrimPrefix(lastWord(content), "./"); {
		case !strings.HasPrefix(content, "-") || mentions[name] != nil:
		case strings.HasPrefix(section, "patches"):
			mentions[name] = unlisted
		default:
			mentions[name] = owned
		}
	}
	return mentions
}

func lastWord(text string) string { return text[strings.LastIndexByte(text, ' ')+1:] }
