package custom

import (
	"strings"

	"k8s.io/kube-openapi/pkg/validation/strfmt"

	"pulumi-k8s-lsp/internal/rules"
	"pulumi-k8s-lsp/internal/schema"
	"pulumi-k8s-lsp/internal/syntax"
)

// formats describes those that the server checks, by their name without dashes. It ignores all others.
var formats = map[string]string{
	"bsonobjectid": "a BSON object id of 24 hex digits",
	"byte":         "base64 text",
	"cidr":         "an address range such as 10.0.0.0/24",
	"creditcard":   "a credit card number",
	"date":         "a date such as 2025-01-31",
	"datetime":     "a time such as 2025-01-31T12:00:00Z",
	"duration":     "a duration such as 1h30m",
	"email":        "an email address",
	"hexcolor":     "a colour such as #ff8800",
	"hostname":     "a host name",
	"ipv4":         "an IPv4 address",
	"ipv6":         "an IPv6 address",
	"isbn":         "an ISBN",
	"isbn10":       "an ISBN of 10 digits",
	"isbn13":       "an ISBN of 13 digits",
	"k8slongname":  "a name of at most 253 lower-case letters, digits, dashes and dots",
	"k8sshortname": "a name of at most 63 lower-case letters, digits and dashes",
	"mac":          "a MAC address",
	"rgbcolor":     "a colour such as rgb(255,136,0)",
	"ssn":          "a US social security number",
	"uri":          "an absolute URI or path",
	"uuid":         "a UUID",
	"uuid3":        "a version 3 UUID",
	"uuid4":        "a version 4 UUID",
	"uuid5":        "a version 5 UUID",
}

// nameFormatsSince is the first release that enforces k8s-short-name and k8s-long-name.
const nameFormatsSince schema.Release = 35

func (r *resource) checkFormat(n *syntax.Node, t *schema.Type) bool {
	if t.Format == "" || hasFormat(n.Text, t.Format, r.Release) {
		return true
	}
	r.Report(rules.InvalidValue, n, "%s must be %s, but is %s", r.name(n), formats[strings.ReplaceAll(t.Format, "-", "")], n.Show())
	return false
}

func hasFormat(text, format string, release schema.Release) bool {
	name := strings.ReplaceAll(format, "-", "")
	return formats[name] == "" || strings.HasPrefix(name, "k8s") && release < nameFormatsSince || strfmt.Default.Validates(format, text)
}
