package kustomize

import (
	"path"
	"strings"

	"pulumi-k8s-lsp/internal/files"
	"pulumi-k8s-lsp/internal/index"
	"pulumi-k8s-lsp/internal/rules"
	"pulumi-k8s-lsp/internal/syntax"
	"pulumi-k8s-lsp/internal/syntax/yaml"
)

const fluxGroup = "kustomize.toolkit.fluxcd.io"

// maxDeployers bounds how many of Flux's Kustomizations are read for one file, nearest first.
const maxDeployers = 1000

type deployersKey string

// findDeployment returns a file's use with the Flux Kustomizations that build it, or nil if none does.
func findDeployment(workspace files.Reader, file string, objects *index.Index) rules.Use {
	candidates := objects.OfType(index.Type{Group: fluxGroup, Kind: "Kustomization"}, "", file, maxDeployers)
	if len(candidates) == 0 {
		return nil
	}
	deployed := &use{}
	if listed := listedUse(workspace, file, rules.Far); listed != nil {
		if len(listed.owners) == 0 {
			return nil
		}
		deployed.owners = listed.owners
	}
	folders, read := map[string]bool{}, map[string]bool{}
	for _, l := range deployed.overlays() {
		folders[l.folder] = true
	}
	for _, candidate := range candidates {
		if read[candidate.Path] {
			continue
		}
		read[candidate.Path] = true
		for _, deployer := range deployersIn(workspace, candidate.Path) {
			// Flux takes every file beneath a folder that has no kustomization.
			if folders[deployer.folder] || strings.HasPrefix(file, deployer.folder+"/") && fileIn(workspace, deployer.folder) == "" {
				deployed.deployers = append(deployed.deployers, deployer)
			}
		}
	}
	if len(deployed.deployers) == 0 {
		return nil
	}
	if len(deployed.owners) == 0 {
		deployed.owners = deployed.deployers
	}
	return deployed
}

// deployersIn returns a layer for each Flux Kustomization in a file whose path is in the workspace.
func deployersIn(workspace files.Reader, file string) []*layer {
	return workspace.Memo(deployersKey(file), func() any {
		var layers []*layer
		text, _ := workspace.Read(file)
		for _, root := range yaml.Parse(&syntax.Source{Path: file, Text: text}, yaml.Options{}).Roots {
			spec := root.Get("spec")
			if !root.Get("kind").Equals("Kustomization") || !strings.HasPrefix(textOf(root.Get("apiVersion")), fluxGroup) || !spec.Present() {
				continue
			}
			if folder := resolveFromRoot(workspace, file, textOf(spec.Get("path"))); folder != "" {
				g := graphAround(workspace, folder)
				l := g.newLayer(folder, spec)
				for _, item := range spec.Get("components").Elements() {
					if component := g.layers[path.Join(folder, item.Text)]; component != nil {
						l.components = append(l.components, component)
					}
				}
				layers = append(layers, l)
			}
		}
		return layers
	}).([]*layer)
}

// resolveFromRoot finds a folder that is named from the root of a repository, which is some folder above file.
func resolveFromRoot(workspace files.Reader, file, name string) (folder string) {
	for above := file; path.Dir(above) != above; {
		above = path.Dir(above)
		if _, err := workspace.List(above); err != nil {
			break
		}
		if _, err := workspace.List(path.Join(above, name)); err == nil {
			if folder = path.Join(above, name); folder != above {
				break
			}
		}
	}
	return folder
}
