package workload

import (
	_ "embed" // For the list of time zones.
	"slices"
	"strings"
	"sync"

	"pulumi-k8s-lsp/internal/rules"
	"pulumi-k8s-lsp/internal/syntax"
)

// zoneList names the zones of the IANA database, sorted. The machine's own
// database is no guide: it may be missing, old, or blind to letter case. To update:
//
//	unzip -Z1 "$(go env GOROOT)/lib/time/zoneinfo.zip" | LC_ALL=C sort >zones.txt
//
//go:embed zones.txt
var zoneList string

var zones = sync.OnceValue(func() []string { return strings.Fields(zoneList) })

func checkTimeZone(p *rules.Pass, node *syntax.Node) {
	zone, _ := node.Str()
	// Some servers also have each zone under these folders, and the file posixrules.
	bare := strings.TrimPrefix(strings.TrimPrefix(zone, "posix/"), "right/")
	if _, found := slices.BinarySearch(zones(), bare); found || zone == "" || zone == "posixrules" {
		return
	}
	nearest := rules.Nearest(strings.ReplaceAll(zone, " ", "_"), zones())
	at := slices.IndexFunc(zones(), func(name string) bool { return isCityOf(name, zone) })
	if at >= 0 && !strings.EqualFold(nearest, zone) {
		nearest = zones()[at]
	}
	// A near miss among offsets is another time, and Etc/GMT+2 even has the opposite sign.
	if nearest == "" || strings.ContainsAny(zone, "+0123456789") {
		p.Report(invalidTimeZone, node, "%s is not a time zone; use a name such as Europe/London or Etc/UTC", node.Show())
		return
	}
	p.Report(invalidTimeZone, node, "%s is not a time zone; did you mean %q?", node.Show(), nearest).SuggestValue(node, nearest)
}

// isCityOf reports whether text ends in the zone's city, as Berlin and America/New York do.
func isCityOf(zone, text string) bool {
	city := func(name string) string {
		return strings.ReplaceAll(name[strings.LastIndexByte(name, '/')+1:], " ", "_")
	}
	return strings.EqualFold(city(zone), city(text))
}
