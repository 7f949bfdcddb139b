package helm

import (
	"path"
	"slices"
	"strings"

	"pulumi-k8s-lsp/internal/files"
	"pulumi-k8s-lsp/internal/load"
	"pulumi-k8s-lsp/internal/rules"
	"pulumi-k8s-lsp/internal/schema"
	"pulumi-k8s-lsp/internal/syntax"
)

// Includes returns a chart's templates, values files and unpacked subcharts.
func (Loader) Includes(input *load.Input) (includes []load.Include) {
	folder, name := path.Split(input.Source.Path)
	if name != chartFile {
		return nil
	}
	folder = path.Clean(folder)
	add := func(file string, role rules.Role) {
		includes = append(includes, load.Include{Path: file, Inclusion: rules.Inclusion{Role: role}})
	}
	listed := contentsOf(input.Files, folder)
	for _, name := range listed.names {
		if strings.HasPrefix(name, "templates/") && (load.IsManifestName(name) || strings.HasSuffix(name, ".tpl") || isPartial(name)) {
			add(path.Join(folder, name), rules.Part)
		}
	}
	for _, subchart := range listed.subcharts {
		if !strings.HasSuffix(subchart, ".tgz") {
			add(path.Join(subchart, chartFile), rules.Base)
		}
	}
	for _, file := range valuesFilesOf(input.Files, folder) {
		add(file, rules.Part)
	}
	return includes
}

// valuesFilesOf returns a chart's defaults, and the other values files that lie in it.
func valuesFilesOf(workspace files.Reader, chart string) (found []string) {
	for _, folder := range [...]string{chart, chart + "/ci", chart + "/values"} {
		for _, file := range load.ManifestsIn(workspace, folder) {
			if chartOfValues(workspace, file) == chart {
				found = append(found, file)
			}
		}
	}
	return found
}

// Targets returns a chart as its defaults render it, and as each of its values files does. A subchart is rendered by its parent.
func (Loader) Targets(input *load.Input) []*load.Target {
	folder, name := path.Split(input.Source.Path)
	if name != chartFile || input.Inclusion.Role == rules.Base {
		return nil
	}
	folder = path.Clean(folder)
	c := chartAt(input.Files, folder, 0)
	if c.isLibrary() {
		return nil
	}
	if isStarter(c.metadata) {
		unread := rules.Unread{Path: folder, Reason: "it is a starter for helm create"}
		return []*load.Target{{Path: folder, Unit: rules.Unit{Unread: []rules.Unread{unread}}}}
	}
	valuesFiles := valuesFilesOf(input.Files, folder)
	plain := render(input.Files, input.Catalog, Install{Chart: folder, isVaried: len(valuesFiles) > 1}, nil)
	defaults := plain.target
	defaults.IsDefault = true
	targets := []*load.Target{defaults}
	speller := newSpellChecker(input.Files, c)
	if speller != nil {
		speller.checkDefaults(speller.defaults, speller.read)
		speller.checkIncludes()
		speller.addTo(defaults)
	}
	for _, file := range valuesFiles {
		values, sound := ValuesAt(input.Files, file)
		if file == path.Join(folder, defaultsFile) || !sound || values == nil || values.Get("apiVersion").Present() && values.Get("kind").Present() {
			continue
		}
		if c.isForeign(file, values) {
			unread := rules.Unread{Path: file, Reason: "it has none of the keys of the chart beside it"}
			targets = append(targets, &load.Target{Path: file, Unit: rules.Unit{Unread: []rules.Unread{unread}}})
			continue
		}
		target := render(input.Files, input.Catalog, Install{Chart: folder, Values: []*syntax.Node{values}}, plain).target
		if target.Path = file; speller != nil {
			speller.checkGiven(values, speller.defaults, speller.read)
			speller.addTo(target)
		}
		targets = append(targets, target)
	}
	return targets
}

// RenderInstall is Render for an install from outside the chart, whose values are checked too.
func RenderInstall(workspace files.Reader, catalog *schema.Catalog, install Install) *load.Target {
	r := render(workspace, catalog, install, nil)
	target, check := r.target, r.target.Check
	target.Check = func(p *rules.Pass) {
		r.checkGivenValues(p)
		check(p)
	}
	if speller := newSpellChecker(workspace, install.load(workspace)); speller != nil {
		for _, layer := range install.Values {
			speller.checkGiven(layer, speller.defaults, speller.read)
		}
		speller.addTo(target)
	}
	return target
}

// Above returns the Chart.yaml of each chart that a file lies in, nearest first.
func Above(workspace files.Reader, file string) (found []string) {
	for folder := files.Above(workspace, file, chartFile); folder != ""; folder = files.Above(workspace, folder, chartFile) {
		if IsChart(workspace, folder) {
			found = append(found, path.Join(folder, chartFile))
		}
	}
	return found
}

// Reaches reports whether what one file defines applies to another. A chart's file applies only to that chart, and to those that depend on it.
func Reaches(workspace files.Reader, defining, file string) bool {
	owner := chartsByFolder.Get(workspace, files.Folder(defining), chartHolding)
	if owner == "" || strings.HasPrefix(file, strings.TrimSuffix(owner, "/")+"/") {
		return true
	}
	for user := chartsByFolder.Get(workspace, files.Folder(file), chartHolding); user != ""; user = files.Above(workspace, user, chartFile) {
		if chartAt(workspace, user, 0).uses(owner) {
			return true
		}
	}
	return false
}

var chartsByFolder files.Memo[string, string]

func chartHolding(workspace files.Reader, folder string) string {
	return files.Above(workspace, path.Join(folder, chartFile), chartFile)
}

func (c *chart) uses(folder string) bool {
	return c.folder == folder || slices.ContainsFunc(c.subcharts, func(subchart *chart) bool { return subchart.uses(folder) })
}
