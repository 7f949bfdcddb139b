package admission

import (
	"cmp"
	"net/url"
	"slices"
	"strings"

	plugincel "k8s.io/apiserver/pkg/admission/plugin/cel"

	"pulumi-k8s-lsp/internal/rules"
	"pulumi-k8s-lsp/internal/rules/apiserver/expect"
	"pulumi-k8s-lsp/internal/syntax"
)

const maxTimeoutSeconds = 30

func checkConfiguration(p *rules.Pass, object *syntax.Node) {
	expect.Unique(p, "name", object.Get("webhooks"))
}

func checkWebhook(p *rules.Pass, hook *syntax.Node) {
	expect.Required(p, hook, "name", "clientConfig", "sideEffects", "admissionReviewVersions")
	expect.Name(p, hook.Get("name"), func(name string) string {
		if strings.Count(name, ".") < 2 {
			return "needs three parts or more, as in images.example.com"
		}
		return expect.DNSSubdomainProblem(name)
	})
	expect.OneOf(p, hook.Get("sideEffects"), "None", "NoneOnDryRun")
	expect.NotBlank(p, hook, "failurePolicy", "matchPolicy", "reinvocationPolicy")
	expect.Between(p, hook.Get("timeoutSeconds"), 1, maxTimeoutSeconds)
	versions := hook.Get("admissionReviewVersions")
	expect.Strings(p, versions, expect.DNS1035Label)
	expect.Unique(p, "", versions)
	understood := func(item *syntax.Node) bool { return item.Equals("v1") || item.Equals("v1beta1") }
	if versions.Filled() && versions.Settled() && !slices.ContainsFunc(versions.Elements(), understood) {
		p.ReportKey(rules.InvalidValue, versions, "%s must include v1 or v1beta1, which the server speaks", p.Name(versions))
	}
	checkConditions(p, hook.Get("matchConditions"), plugincel.OptionalVariableDeclarations{HasAuthorizer: true})
}

func checkTarget(p *rules.Pass, target *syntax.Node) {
	expect.NotBlank(p, target, "url")
	expect.ExactlyOne(p, target, "service", "url")
	// The message leaves the URL out, since it may hold a password.
	if text, _ := target.Get("url").Str(); text != "" {
		if wrong := urlProblem(text); wrong != "" {
			p.Report(invalidWebhookTarget, target.Get("url"), "url %s; write it like https://host/path", wrong)
		}
	}
	service := target.Get("service")
	expect.Required(p, service, "name", "namespace")
	expect.PortNumber(p, service.Get("port"))
	route := service.Get("path")
	if finding := expect.Valid(p, invalidWebhookTarget, route, pathProblem); finding != nil && pathProblem("/"+route.Text) == "" {
		finding.Fix(`Start it with "/"`, route.Set("/"+route.Text))
	}
}

func urlProblem(text string) string {
	switch address, err := url.Parse(text); {
	case err != nil:
		return "is not a URL"
	case address.Scheme != "https":
		return "must use https"
	case address.Host == "":
		return "needs a host"
	case address.User != nil:
		return "cannot hold a user or password"
	case address.Fragment != "" || address.RawQuery != "":
		return "cannot hold a query or fragment"
	}
	return ""
}

func pathProblem(text string) string {
	rest, rooted := strings.CutPrefix(text, "/")
	if !rooted {
		return `must start with "/"`
	}
	if rest == "" {
		return ""
	}
	for step := range strings.SplitSeq(strings.TrimSuffix(rest, "/"), "/") {
		if wrong := expect.DNSSubdomainProblem(step); wrong != "" {
			return "has a part that " + wrong
		}
	}
	return ""
}

func checkRule(p *rules.Pass, rule *syntax.Node) {
	expect.Required(p, rule, "operations", "apiGroups", "apiVersions", "resources")
	expect.EachOneOf(p, rule.Get("operations"), "CREATE", "UPDATE", "DELETE", "CONNECT", "*")
	expect.NoBlanks(p, rule.Get("apiVersions"))
	for _, field := range []string{"operations", "apiGroups", "apiVersions"} {
		expect.Alone(p, rule.Get(field), "*")
	}
	expect.NotBlank(p, rule, "scope")
	expect.OneOf(p, rule.Get("scope"), "Namespaced", "Cluster", "*")
	checkResources(p, rule.Get("resources"))
	for _, name := range rule.Get("resourceNames").Elements() {
		expect.Name(p, name, expect.PathSegmentProblem)
	}
	expect.UniqueOrBlank(p, "", rule.Get("resourceNames"))
}

// checkResources refuses a resource that a wildcard covers. Like the server, it
// sees a subresource only after its wildcard, and only the last whole resource.
func checkResources(p *rules.Pass, list *syntax.Node) {
	expect.NoBlanks(p, list)
	expect.Alone(p, list, "*/*")
	wildcards := map[string]*syntax.Node{}
	var lastWhole *syntax.Node
	covered := func(item, wildcard *syntax.Node) {
		p.Report(expect.RedundantWildcard, item, "%s already covers %s, and Kubernetes refuses to list both", wildcard.Show(), item.Show()).
			See(wildcard, "the wildcard").Suggest("Remove "+item.Show(), list.Dialect().Remove(item))
	}
	for _, item := range list.Elements() {
		text, ok := item.Str()
		whole, part, isPart := strings.Cut(text, "/")
		if !ok || !isPart {
			lastWhole = item
		} else if wildcard := cmp.Or(wildcards[whole+"/*"], wildcards["*/"+part]); wildcard != nil {
			covered(item, wildcard)
		}
		if strings.Contains(text, "*") {
			wildcards[text] = item
		}
	}
	if wildcard := wildcards["*"]; wildcard != nil && list.Complete() && lastWhole.Scalar() && lastWhole.Text != "*" {
		covered(lastWhole, wildcard)
	}
}
