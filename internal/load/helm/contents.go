package helm

import (
	"path"
	"strings"

	"pulumi-k8s-lsp/internal/files"
	"pulumi-k8s-lsp/internal/load"
	"pulumi-k8s-lsp/internal/rules"
)

// contents is what Helm finds in a chart's folder.
type contents struct {
	// names are those of its templates and other files, from the folder.
	names []string
	// linked are those of other files that link out of the chart.
	linked []string
	// subcharts are the paths of the folders and archives under charts.
	subcharts []string
	unread    []rules.Unread
}

var chartContents files.Memo[string, *contents]

func contentsOf(workspace files.Reader, folder string) *contents {
	return chartContents.Get(workspace, folder, func(workspace files.Reader, folder string) *contents {
		found := &contents{}
		found.add(workspace, folder, "", ignoreRulesOf(workspace, folder))
		return found
	})
}

func (c *contents) add(workspace files.Reader, chart, within string, ignored ignoreRules) {
	entries, _ := workspace.List(path.Join(chart, within))
	for _, entry := range entries {
		name := path.Join(within, entry.Name)
		switch file := path.Join(chart, name); {
		case ignored.matches(name, entry.IsFolder) || load.IsCache(entry.Name):
		case entry.IsLink:
			// Helm would follow it anywhere, so an untrusted chart could show us any file.
			if target, err := workspace.Resolve(file); err == nil && !entry.IsFolder && strings.HasPrefix(target, chart+"/") {
				c.names = append(c.names, name)
			} else if within == "charts" || strings.HasPrefix(name, "templates") {
				c.unread = append(c.unread, rules.Unread{Path: file, Reason: "it links out of its chart"})
			} else if !entry.IsFolder && !isSettings(name) {
				c.linked = append(c.linked, name)
			}
		case within == "charts":
			if !strings.ContainsAny(entry.Name[:1], "_.") && (entry.IsFolder && IsChart(workspace, file) || entry.IsRegular && strings.HasSuffix(name, ".tgz")) {
				c.subcharts = append(c.subcharts, file)
			}
		case entry.IsFolder:
			c.add(workspace, chart, name, ignored)
		case entry.IsRegular && !isSettings(name):
			c.names = append(c.names, name)
		}
	}
}

// isSettings reports whether a file is one that Helm reads for itself, and keeps from .Files.
func isSettings(name string) bool {
	return name == chartFile || name == defaultsFile || name == schemaFile || name == "Chart.lock"
}
