package assist

import (
	"path"
	"regexp"
	"slices"

	"pulumi-k8s-lsp/internal/index"
	"pulumi-k8s-lsp/internal/load/kustomize"
	"pulumi-k8s-lsp/internal/rules"
)

// areDeployedTogether reports whether two objects are likely to meet in one cluster.
func (d Document) areDeployedTogether(a, b *index.Object) bool {
	if path.Dir(a.Path) == path.Dir(b.Path) || a.Namespace != "" && a.Namespace == b.Namespace {
		return true
	}
	buildsB := d.Known.Deployers(b.Path)
	return slices.ContainsFunc(d.Known.Deployers(a.Path), func(file string) bool { return slices.Contains(buildsB, file) })
}

// namesakeOf finds a mention that may also mean an object other than those being renamed.
func (d Document) namesakeOf(renamed []*index.Object) string {
	for _, object := range renamed {
		for _, mention := range d.Known.Index.Referrers(object) {
			for _, meant := range d.Known.Index.Resolve(mention.Reference, mention.From.Path).Objects {
				if !slices.ContainsFunc(renamed, func(other *index.Object) bool { return other.Summary == meant.Summary }) {
					return mention.From.Path + " may also mean the " + meant.Kind + " of that name in " + meant.Path
				}
			}
		}
	}
	return ""
}

// overlayNaming finds a kustomization or patch that spells a name of the objects, which no rename edits.
func (d Document) overlayNaming(objects []*index.Object, name string) string {
	word := regexp.MustCompile(`(?m)(?:name["']?:\s*["']?|/data/|^[\s-]*)` + regexp.QuoteMeta(name) + `(?:["',}:=]|[ \t\r]*(?:#|$))`)
	for _, object := range objects {
		for _, file := range d.layersOver(object.Path) {
			if text, _ := d.Known.Files.Read(file); word.MatchString(text) {
				return file + " names it too"
			}
		}
	}
	return ""
}

// layersOver returns the kustomizations and patches that may change a file's objects.
func (d Document) layersOver(file string) []string {
	layers := d.Known.Deployers(file)
	for i := 0; i < len(layers); i++ {
		for _, include := range d.Known.Includes(layers[i]) {
			changes := include.Role == rules.PatchFile || include.Role == rules.Base && kustomize.IsComponent(d.Known.Files, include.Path)
			if changes && !slices.Contains(layers, include.Path) {
				layers = append(layers, include.Path)
			}
		}
	}
	return layers
}

// subPathNaming finds a mount of a key's file that is not among the key's known uses.
func (d Document) subPathNaming(objects []*index.Object, key *symbol) string {
	mount := regexp.MustCompile(`(?m)subPath["']?:\s*["']?(` + regexp.QuoteMeta(key.name) + `)(?:["',}\s]|$)`)
	for _, object := range objects {
		for _, mention := range d.Known.Index.Referrers(object) {
			// An item gives the file a name of its own.
			if mention.Use == index.ByKey {
				continue
			}
			file := mention.From.Path
			text, _ := d.Known.Files.Read(file)
			for _, match := range mount.FindAllStringSubmatchIndex(text, -1) {
				covers := func(use occurrence) bool { return use.Path == file && use.Start <= match[2] && match[3] <= use.End }
				if !slices.ContainsFunc(key.uses, covers) {
					return "a subPath in " + file + " may name its file"
				}
			}
		}
	}
	return ""
}
