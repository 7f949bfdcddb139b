package custom

import (
	"net/url"
	"strings"
	"unicode"

	"pulumi-k8s-lsp/internal/rules"
	"pulumi-k8s-lsp/internal/rules/apiserver/expect"
	"pulumi-k8s-lsp/internal/schema"
	"pulumi-k8s-lsp/internal/syntax"
)

// checkDefinition checks a CustomResourceDefinition. It works on the tree, as
// the server's own validation needs a decoded copy and far too long for a keystroke.
func checkDefinition(p *rules.Pass, root *syntax.Node) {
	if p.Object.APIVersion != "apiextensions.k8s.io/v1" {
		return
	}
	spec := root.Get("spec")
	expect.Required(p, root, "spec")
	expect.Required(p, spec, "group", "names", "scope", "versions")
	expect.OneOf(p, spec.Get("scope"), "Namespaced", "Cluster")
	checkGroup(p, root)
	checkNames(p, root)
	if preserve := spec.Get("preserveUnknownFields"); preserve.True() {
		p.Report(invalidDefinition, preserve,
			"preserveUnknownFields cannot be true; set x-kubernetes-preserve-unknown-fields in the schema instead")
	}
	checkVersions(p, spec.Get("versions"))
	checkConversion(p, spec.Get("conversion"))
}

const approvalAnnotation = "api-approved.kubernetes.io"

func checkGroup(p *rules.Pass, root *syntax.Node) {
	node := root.At("spec", "group")
	group, ok := node.Str()
	switch {
	case !ok:
	case expect.DNSSubdomainProblem(group) != "" || !strings.Contains(group, "."):
		p.Report(expect.InvalidName, node, "group must be a lower-case domain with at least one dot, such as example.com, but is %s",
			node.Show())
	case strings.HasSuffix("."+group, ".k8s.io") || strings.HasSuffix("."+group, ".kubernetes.io"):
		approval := root.At("metadata", "annotations", approvalAnnotation)
		text, known := approval.Str()
		if approval.Empty() {
			p.ReportSpan(invalidDefinition, node, node.Mention(),
				"group %s belongs to the Kubernetes project; choose your own domain, or add the annotation %s",
				node.Show(), approvalAnnotation)
		} else if link, err := url.ParseRequestURI(text); known && !strings.HasPrefix(text, "unapproved") &&
			(err != nil || link.Host == "" || link.Scheme == "") {
			p.Report(invalidDefinition, approval, `%s must be the URL of the approval or start with "unapproved", but is %s`,
				approvalAnnotation, approval.Show())
		}
	}
}

func checkNames(p *rules.Pass, root *syntax.Node) {
	names := root.At("spec", "names")
	expect.Required(p, names, "plural", "kind")
	for _, key := range []string{"plural", "singular"} {
		if names.Get(key).Filled() {
			checkLabel(p, names.Get(key))
		}
	}
	for _, key := range []string{"shortNames", "categories"} {
		for _, name := range names.Get(key).Elements() {
			checkLabel(p, name)
		}
	}
	kind, listKind := names.Get("kind"), names.Get("listKind")
	checkKindName(p, kind)
	if listKind.Filled() {
		checkKindName(p, listKind)
	}
	switch text, _ := kind.Str(); {
	case text != "" && listKind.Equals(text):
		p.Report(invalidDefinition, listKind, "listKind must differ from kind; leave it out to get %s", syntax.Quote(text+"List"))
	case listKind.Empty() && len(text+"List") > expect.MaxLabel:
		p.Report(expect.InvalidName, kind, `kind is too long for its list kind, which adds "List" and can have 63 characters`)
	}

	name := root.At("metadata", "name")
	plural, hasPlural := names.Get("plural").Str()
	group, hasGroup := root.At("spec", "group").Str()
	want := plural + "." + group
	switch text, _ := name.Str(); {
	case !hasPlural || !hasGroup:
	case text != "" && text != want:
		edits := name.Set(want)
		p.Report(invalidDefinition, name, "the name must be the plural and the group, %s, but is %s", syntax.Quote(want), name.Show()).
			Suggest("Change to "+want, edits).See(names.Get("plural"), "the plural")
	case name.Empty() && root.At("metadata", "generateName").Filled():
		p.ReportKey(invalidDefinition, root.At("metadata", "generateName"),
			"the name cannot be generated; it must be %s", syntax.Quote(want))
	}
}

// checkLabel requires a name that may be part of a URL. Unlike most fields, these cannot be "".
func checkLabel(p *rules.Pass, node *syntax.Node) {
	if node.Equals("") {
		p.Report(expect.InvalidName, node, "%s cannot have an empty name", p.Name(node))
	}
	expect.DNS1035Label(p, node)
}

func checkVersions(p *rules.Pass, versions *syntax.Node) {
	var stored *syntax.Node
	noneStored := versions.Complete() && versions.Filled()
	for _, version := range versions.Elements() {
		storage := version.Get("storage")
		noneStored = noneStored && storage.NotTrue()
		switch {
		case !storage.True():
		case stored != nil:
			p.Report(invalidDefinition, storage, "only one version can have storage: true").
				See(stored, "this one is stored already")
		default:
			stored = storage
		}
		checkVersion(p, version)
	}
	if noneStored {
		at := versions
		if storage := versions.Items[len(versions.Items)-1].Entry("storage"); storage != nil {
			at = storage
		}
		p.Report(invalidDefinition, at, "one version must have storage: true")
	}
	expect.Unique(p, "name", versions)
}

func checkVersion(p *rules.Pass, version *syntax.Node) {
	if version.Kind == syntax.Choice {
		for _, alternative := range version.Items {
			checkVersion(p, alternative)
		}
		return
	}
	expect.Required(p, version, "name", "schema")
	expect.Required(p, version.Get("schema"), "openAPIV3Schema")
	checkLabel(p, version.Get("name"))
	if warning := version.Get("deprecationWarning"); warning.Present() {
		text, _ := warning.Str()
		if version.Get("deprecated").NotTrue() {
			p.ReportKey(expect.ForbiddenField, warning, "deprecationWarning cannot be set without deprecated: true")
		} else if text == "" || len(text) > 256 || strings.ContainsFunc(text, func(r rune) bool { return !unicode.IsPrint(r) }) {
			p.Report(rules.InvalidValue, warning, "deprecationWarning must be one line of 1 to 256 printable characters")
		}
	}
	for _, column := range version.Get("additionalPrinterColumns").Elements() {
		expect.Required(p, column, "name", "type", "jsonPath")
		expect.OneOf(p, column.Get("type"), "integer", "number", "string", "boolean", "date")
		expect.OneOf(p, column.Get("format"), "int32", "int64", "float", "double", "byte", "date", "date-time", "password")
		checkPrefix(p, column.Get("jsonPath"), ".")
	}
	scale := version.At("subresources", "scale")
	expect.Required(p, scale, "specReplicasPath", "statusReplicasPath")
	checkPrefix(p, scale.Get("specReplicasPath"), ".spec.")
	checkPrefix(p, scale.Get("statusReplicasPath"), ".status.")
	checkPrefix(p, scale.Get("labelSelectorPath"), ".spec.", ".status.")

	top := version.At("schema", "openAPIV3Schema")
	if version.At("subresources", "status").Present() {
		checkRootBesideStatus(p, top)
	}
	if checkSchema(p, top) {
		checkSelectableFields(p, version.Get("selectableFields"), top)
	}
}

func checkPrefix(p *rules.Pass, path *syntax.Node, prefixes ...string) {
	text, _ := path.Str()
	for _, prefix := range prefixes {
		if text == "" || strings.HasPrefix(text, prefix) {
			return
		}
	}
	p.Report(rules.InvalidValue, path, `%s must start with "%s", but is %s`, p.Name(path), strings.Join(prefixes, `" or "`), path.Show())
}

// selectableFieldsSince is the first release that has selectableFields on by default.
const selectableFieldsSince schema.Release = 31

func checkSelectableFields(p *rules.Pass, fields, top *syntax.Node) {
	const limit = 8
	if p.Release < selectableFieldsSince {
		return
	}
	expect.Unique(p, "jsonPath", fields)
	expect.AtMostItems(p, fields, limit)
	var lookup syntax.Lookup
	for _, field := range fields.Elements() {
		expect.Required(p, field, "jsonPath")
		path := field.Get("jsonPath")
		text, ok := path.Str()
		if !ok {
			continue
		}
		switch kind := followFieldPath(&lookup, top, text).Get("type"); {
		case strings.Contains(text, "["):
			p.Report(invalidDefinition, path, "a selectable field's path cannot use brackets")
		case strings.HasPrefix(text+".", ".metadata."):
			p.Report(invalidDefinition, path, "a selectable field cannot be in metadata")
		case kind.Absent() || kind.Equals("object") || kind.Equals("array") || kind.Equals("number"):
			p.Report(invalidDefinition, path, "%s must lead to a string, integer or boolean field of the schema", path.Show())
		}
	}
}

func checkConversion(p *rules.Pass, conversion *syntax.Node) {
	expect.Required(p, conversion, "strategy")
	strategy, webhook := conversion.Get("strategy"), conversion.Get("webhook")
	expect.OneOf(p, strategy, "None", "Webhook")
	client, versions := webhook.Get("clientConfig"), webhook.Get("conversionReviewVersions")
	if strategy.Equals("None") && (client.Present() || versions.Filled()) {
		expect.Forbidden(p, webhook, "unless strategy is Webhook")
	}
	if !strategy.Equals("Webhook") {
		return
	}
	expect.Required(p, conversion, "webhook")
	expect.Required(p, webhook, "clientConfig", "conversionReviewVersions")
	expect.Unique(p, "", versions)
	noneKnown := versions.Filled() && versions.Complete()
	for _, version := range versions.Elements() {
		checkLabel(p, version)
		noneKnown = noneKnown && version.Known() && !version.Equals("v1") && !version.Equals("v1beta1")
	}
	if noneKnown {
		p.ReportKey(invalidDefinition, versions, "conversionReviewVersions must include v1 or v1beta1")
	}
}
