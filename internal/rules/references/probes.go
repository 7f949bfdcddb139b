package references

import (
	"strings"

	"pulumi-k8s-lsp/internal/rules"
	"pulumi-k8s-lsp/internal/syntax"
)

// checkProbePorts finds probes and hooks that name a port which their own
// container lacks. The kubelet looks in no other container.
func checkProbePorts(p *rules.Pass, container *syntax.Node) {
	for _, entry := range container.Entries() {
		switch entry.Key {
		case "livenessProbe", "readinessProbe", "startupProbe":
			checkNamedPort(p, container, entry.At("httpGet", "port"))
			checkNamedPort(p, container, entry.At("tcpSocket", "port"))
		case "lifecycle":
			checkNamedPort(p, container, entry.At("postStart", "httpGet", "port"))
			checkNamedPort(p, container, entry.At("preStop", "httpGet", "port"))
		}
	}
}

func checkNamedPort(p *rules.Pass, container, port *syntax.Node) {
	wanted, named := port.Str()
	ports := container.Get("ports")
	// A name with no letter is the API server's to refuse.
	if !named || !strings.ContainsFunc(wanted, func(r rune) bool { return 'a' <= r && r <= 'z' }) || !ports.Complete() {
		return
	}
	for _, item := range ports.Elements() {
		if name := item.Get("name"); !name.Known() || name.Equals(wanted) {
			return
		}
	}
	var names []string
	for _, item := range ports.Elements() {
		if name, _ := item.Get("name").Str(); name != "" {
			names = append(names, name)
		}
	}
	suggestion := rules.Nearest(wanted, names)
	advice := advise(suggestion, quoted(names))
	if len(names) == 0 {
		advice = "name one of its ports, or use the number"
	}
	finding := p.Report(probePortUnknown, port, "%s has no port named %s, so its %s cannot connect; %s",
		p.Describe(container), port.Show(), p.Name(port.Container().Container()), advice).
		See(ports, "the container's ports are here")
	if suggestion == "" && len(names) == 1 {
		suggestion = names[0]
	}
	finding.SuggestValue(port, suggestion)
}
