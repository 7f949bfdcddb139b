package differential

import (
	"math"
	"slices"
	"strings"

	"pulumi-k8s-lsp/internal/schema"
)

// Values at and around the limits that validation tends to draw.
var (
	integers = []int64{
		-1, 0, 0, 1, 2, 9, 10, 30, 31, 80, 100, 101, 255, 256, 511, 512, 599, 600, 1000, 1001, 1800, 1801, 3600, 3601,
		10000, 10001, 20001, 30080, 65535, 65536, 86400, 86401, 100001, 1e9, 1e9 + 1,
		math.MaxInt32, math.MaxInt32 + 1, math.MinInt32, 1<<32 + 1,
	}
	lengths    = []int{15, 16, 32, 33, 52, 53, 63, 64, 65, 128, 129, 253, 254, 257, 1025}
	sizes      = []int{3, 4, 5, 8, 9, 17, 21, 32, 33, 65, 101}
	quantities = []any{"0", "-1", "1", "2", "100m", "1500m", "0.5", "3Mi", "64Mi", "1Gi", "1.5Gi", "1Ti", "1e3", "1GB", "1K", "", 1, 0.25}
	shares     = []any{"0%", "1%", "50%", "100%", "101%", "-1%", "1.5%", "80", "http", "HTTP", "a-very-long-port-name"}
	times      = []any{"2030-01-02T03:04:05Z", "2030-01-02T03:04:05.000000Z", "2030-01-02", ""}
	encoded    = []any{"dGV4dA==", "e30=", "W10=", "bnVsbA==", "dGV4dA", "not base64", ""}
	words      = []string{
		"", " ", "a", "other", "Other", "1st", "123", "-a", "a-", "a_b", "a.b", "a..b", "a b", "a:b", "a=b", "a,b", "a%b", "é",
		"a\nb", ".", "..", "..a", "*", "*/*", "a/*", "*/a", "a/b", "a/b/c", "/", "/a", "/a/", "/a/*", "//a", "/a/../b", "../a",
		"example.com", "example.com.", "a.example.com", "*.example.com", "example.com/a", "Example.com/a", "kubernetes.io/a",
		"https://example.com/a", "http://example.com", "https://example.com?a=b", "example.com:80",
		"10.96.7.7", "010.96.7.7", "192.0.2.1", "127.0.0.1", "0.0.0.0", "169.254.0.1", "256.0.0.1", "::ffff:192.0.2.1",
		"2001:db8::1", "2001:DB8:0::1", "192.0.2.0/24", "192.0.2.1/24", "10.0.0.0/33", "0.0.0.0/0", "2001:db8::/64",
		"None", "Always", "Never", "All", "true", "v1", "apps/v1", "default", "system-a", "exempt", "cpu", "1 + 1", "'text'",
	}
	keys = []string{
		"cpu", "memory", "storage", "ephemeral-storage", "hugepages-2Mi", "pods", "services", "requests.cpu", "limits.memory",
		"requests.storage", "count/pods", "gpu", "example.com/gpu", "requests.example.com/gpu", "kubernetes.io/a", "app", "other",
		"beta.kubernetes.io/os", "kubernetes.io/ingress.class", "volume.beta.kubernetes.io/storage-class",
		"volume.beta.kubernetes.io/mount-options", "service.beta.kubernetes.io/load-balancer-source-ranges",
		"service.kubernetes.io/topology-aware-hints", "tls.crt", ".dockerconfigjson",
	}
)

// maxDepth bounds a made-up value, since types may be recursive.
const maxDepth = 5

// value returns a value for a place: mostly one that a seed has in such a place, otherwise made up.
func (d *dice) value(role string, t *schema.Type, depth int) any {
	if examples := slices.Concat(d.examples[role], d.examples[t.Name]); len(examples) > 0 && !d.oneIn(4) {
		return clone(pick(d, examples))
	}
	if depth > maxDepth || d.oneIn(10) {
		return zero(t)
	}
	switch t.Shape {
	case schema.Object:
		entries := map[string]any{}
		for _, field := range t.Fields {
			if field.Required || d.IntN(len(t.Fields)+1) < 2 {
				entries[field.Name] = d.value(t.Name+"."+field.Name, field.Type, depth+1)
			}
		}
		if t.Name == "meta/v1.ObjectMeta" {
			for _, path := range untouched {
				delete(entries, strings.TrimPrefix(path, ".metadata."))
			}
		}
		return entries
	case schema.Map:
		return map[string]any{pick(d, keys): d.value(role+"{}", t.Elem, depth+1)}
	case schema.List:
		return []any{d.value(role+"[]", t.Elem, depth+1)}
	case schema.String:
		if len(t.Enum) == 0 && t.Format == "" && d.oneIn(2) {
			return "other"
		}
	}
	return d.scalar(t)
}

func (d *dice) scalar(t *schema.Type) any {
	switch {
	case len(t.Enum) > 0 && !d.oneIn(6):
		return pick(d, t.Enum)
	case t.Shape == schema.Boolean:
		return d.oneIn(2)
	case t.Shape == schema.Integer, t.Shape == schema.Number, t.Shape == schema.IntOrString && d.oneIn(2):
		return pick(d, integers)
	case t.Shape == schema.IntOrString:
		return pick(d, shares)
	case t.Shape == schema.Quantity:
		return pick(d, quantities)
	case strings.HasPrefix(t.Format, "date-time"):
		return pick(d, times)
	case t.Format == "byte":
		return pick(d, encoded)
	}
	return pick(d, words)
}

func (d *dice) misspell(text string) string {
	switch d.IntN(8) {
	case 0:
		return strings.ToUpper(text)
	case 1:
		return strings.ToLower(text) + "x"
	case 2:
		return pick(d, []string{"-", "/", ".", " ", "0", "*.", "../"}) + text
	case 3:
		return text + pick(d, []string{"-", "/", ".", " ", "_", "/..", "/*", ":80", "\n", ".x"})
	case 4:
		return strings.ToValidUTF8(text[:d.IntN(len(text)+1)], "")
	case 5:
		return strings.ToValidUTF8(text[d.IntN(len(text)+1):], "")
	}
	return text + strings.Repeat("a", max(1, pick(d, lengths)-len(text)))
}

func zero(t *schema.Type) any {
	switch t.Shape {
	case schema.Object, schema.Map, schema.Any:
		return map[string]any{}
	case schema.List:
		return []any{}
	case schema.String:
		return ""
	case schema.Boolean:
		return false
	default:
		return int64(0)
	}
}
