package assist

import (
	"pulumi-k8s-lsp/internal/engine"
	"pulumi-k8s-lsp/internal/load"
)

// links returns the links of the targets that the file takes part in.
func (d Document) links() (links []load.Link) {
	// Building thousands of overlays would keep the user waiting.
	const maxDeployers = 200
	if d.chart() != nil {
		return nil
	}
	for _, target := range d.Engine.Targets(d.Known, d.File) {
		links = append(links, target.Links...)
	}
	deployers := d.Known.Deployers(d.Path)
	for _, path := range deployers[:min(len(deployers), maxDeployers)] {
		// A file that has gone declares nothing.
		text, _ := d.Known.Files.Read(path)
		for _, target := range d.Engine.Targets(d.Known, engine.File{Path: path, Text: text}) {
			links = append(links, target.Links...)
		}
	}
	return links
}

// linkedFrom returns what the text under the cursor changes or reads in a build.
func (d Document) linkedFrom(offset int) (found []occurrence) {
	for _, link := range d.links() {
		if d.covers(link.From, offset) {
			found = append(found, occurrence{Location: link.To})
		}
	}
	return found
}

// linkedTo returns the text that changes or reads, in a build, what is under the cursor.
func (d Document) linkedTo(offset int) (found []occurrence) {
	for _, link := range d.links() {
		if d.covers(link.To, offset) {
			found = append(found, occurrence{Location: link.From})
		}
	}
	return found
}
