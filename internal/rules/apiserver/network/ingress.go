package network

import (
	"cmp"
	"fmt"
	"strings"

	"pulumi-k8s-lsp/internal/rules"
	"pulumi-k8s-lsp/internal/rules/apiserver/expect"
	"pulumi-k8s-lsp/internal/rules/apiserver/metadata"
	"pulumi-k8s-lsp/internal/syntax"
)

const (
	classAnnotation     = "kubernetes.io/ingress.class"
	maxControllerLength = 250
)

func checkIngress(p *rules.Pass, ingress *syntax.Node) {
	expect.Required(p, ingress, "spec")
	spec := ingress.Get("spec")
	expect.AtLeastOne(p, spec, "rules", "defaultBackend")
	expect.NotBlank(p, spec, "ingressClassName")
	class, annotation := spec.Get("ingressClassName"), ingress.At("metadata", "annotations", classAnnotation)
	expect.DNSSubdomain(p, class)
	if class.Absent() && !isClassOfGKE(annotation) {
		expect.Superseded(p, annotation, "spec.ingressClassName")
	} else if class.Scalar() && annotation != nil && annotation.Known() && class.Text != annotation.Text {
		p.Report(ingressClassMismatch, annotation, "this annotation names class %s, but %s is %s; remove the annotation",
			annotation.Show(), p.Name(class), class.Show()).
			See(class, "the class is set here").
			Suggest("Remove the annotation", annotation.Remove())
	}
}

// isClassOfGKE reports whether an annotation may name a class of GKE, which reads only the annotation.
func isClassOfGKE(annotation *syntax.Node) bool {
	return annotation != nil && (!annotation.Known() || annotation.Text == "gce" || strings.HasPrefix(annotation.Text, "gce-"))
}

func checkIngressRule(p *rules.Pass, rule *syntax.Node) {
	host := rule.Get("host")
	if text, _ := host.Str(); familyOf(text) != "" {
		p.Report(invalidIngressHost, host, "host %s is an IP address; use a DNS name, or leave host out to match every request",
			host.Show())
	}
	checkHost(p, host)
	expect.Required(p, rule.Get("http"), "paths")
}

func checkIngressTLS(p *rules.Pass, tls *syntax.Node) {
	expect.Strings(p, tls.Get("hosts"), checkHost)
	expect.DNSSubdomain(p, tls.Get("secretName"))
}

func checkHost(p *rules.Pass, host *syntax.Node) {
	finding := expect.Valid(p, invalidIngressHost, host, hostProblem)
	if finding == nil || host.Is(syntax.Sensitive) {
		return
	}
	bare := strings.ToLower(host.Text)
	if _, rest, found := strings.Cut(bare, "://"); found {
		bare = rest
	}
	if end := strings.IndexAny(bare, ":/"); end >= 0 {
		bare = bare[:end]
	}
	if hostProblem(bare) == "" && familyOf(bare) == "" {
		finding.Suggest("Change to "+bare, host.Set(bare))
	}
}

func hostProblem(host string) string {
	domain := strings.TrimPrefix(host, "*.")
	switch {
	case strings.Contains(domain, "*"):
		return `can hold "*" only as its whole first part, as in *.example.com`
	case strings.ContainsAny(domain, ":/"):
		return "must be a bare DNS name, with no scheme, port or path"
	}
	return cmp.Or(expect.DNSSubdomainProblem(domain), expect.TooLong(host, expect.MaxSubdomain))
}

func checkIngressPath(p *rules.Pass, route *syntax.Node) {
	expect.Required(p, route, "pathType", "backend")
	path, pathType := route.Get("path"), route.Get("pathType")
	if text, _ := path.Str(); text != "" && text[0] != '/' {
		edits := path.Set("/" + text)
		p.Report(invalidIngressPath, path, `path %s must start with "/"`, path.Show()).Suggest(`Start it with "/"`, edits)
	}
	if !pathType.Equals("Exact") && !pathType.Equals("Prefix") {
		return
	}
	expect.Required(p, route, "path")
	expect.Valid(p, invalidIngressPath, path, func(text string) string {
		for _, part := range []string{"//", "/./", "/../", "%2f", "%2F"} {
			if strings.Contains(text, part) {
				return fmt.Sprintf("cannot hold %q with pathType %s", part, pathType.Text)
			}
		}
		if strings.HasSuffix(text, "/.") || strings.HasSuffix(text, "/..") {
			return `cannot end with "/." or "/.." with pathType ` + pathType.Text
		}
		return ""
	})
}

func checkBackend(p *rules.Pass, backend *syntax.Node) {
	expect.ExactlyOne(p, backend, "service", "resource")
	checkTypedReference(p, backend.Get("resource"))
}

func checkServiceBackend(p *rules.Pass, service *syntax.Node) {
	expect.Required(p, service, "name", "port")
	expect.Name(p, service.Get("name"), func(name string) string { return metadata.NameProblem("", "Service", name, p.Release) })
	port := service.Get("port")
	// A number of 0 counts as unset.
	if number, ok := port.Get("number").Int(); !ok || number != 0 || port.Get("name").Empty() {
		expect.ExactlyOne(p, port, "number", "name")
		expect.PortNumber(p, port.Get("number"))
	}
	expect.PortName(p, port.Get("name"))
}

func checkTypedReference(p *rules.Pass, reference *syntax.Node) {
	expect.Required(p, reference, "kind", "name")
	expect.NotBlank(p, reference, "apiGroup")
	expect.DNSSubdomain(p, reference.Get("apiGroup"))
	expect.Name(p, reference.Get("kind"), expect.PathSegmentProblem)
	expect.Name(p, reference.Get("name"), expect.PathSegmentProblem)
}

func checkIngressClass(p *rules.Pass, class *syntax.Node) {
	expect.Required(p, class, "spec")
	expect.Required(p, class.Get("spec"), "controller")
	expect.Name(p, class.At("spec", "controller"), func(name string) string {
		return expect.DomainPathProblem(name, "such as example.com/ingress-controller", maxControllerLength)
	})
	parameters := class.At("spec", "parameters")
	checkTypedReference(p, parameters)
	expect.NotBlank(p, parameters, "scope", "namespace")
	expect.OneOf(p, parameters.Get("scope"), "Cluster", "Namespace")
	switch scope, _ := parameters.Get("scope").StrOr("Cluster"); scope {
	case "Cluster":
		expect.Forbidden(p, parameters.Get("namespace"), "unless scope is Namespace")
	case "Namespace":
		expect.Required(p, parameters, "namespace")
		expect.DNSLabel(p, parameters.Get("namespace"))
	}
}
