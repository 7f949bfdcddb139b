package expect

import (
	"strings"
	"testing"

	"k8s.io/apimachinery/pkg/api/validate/content"
	"k8s.io/apimachinery/pkg/util/validation"

	"pulumi-k8s-lsp/internal/syntax"
)

// samples returns every short text over one character of each class, and long texts around each limit.
func samples() []string {
	texts := []string{""}
	for start, length := 0, 0; length < 5; length++ {
		end := len(texts)
		for _, text := range texts[start:end] {
			for _, c := range "aZ0-_./%é" {
				texts = append(texts, text+string(c))
			}
		}
		start = end
	}
	for c := range 256 {
		texts = append(texts, string([]byte{byte(c)}), string([]byte{'a', byte(c), 'a'}))
	}
	for _, length := range []int{15, 16, 63, 64, 253, 254} {
		long := strings.Repeat("a", length)
		texts = append(texts, long, long+"/a", "a/"+long, long+".a", long[2:]+".a")
	}
	return texts
}

func TestProblemsAgreeWithApimachinery(t *testing.T) {
	texts := samples()
	for _, test := range []struct {
		name   string
		ours   Problem
		theirs func(string) []string
	}{
		{"DNSLabel", DNSLabelProblem, validation.IsDNS1123Label},
		{"DNS1035Label", DNS1035LabelProblem, validation.IsDNS1035Label},
		{"DNSSubdomain", DNSSubdomainProblem, validation.IsDNS1123Subdomain},
		{"QualifiedName", QualifiedNameProblem, content.IsLabelKey},
		{"LabelValue", LabelValueProblem, content.IsLabelValue},
		{"PortName", portNameProblem, validation.IsValidPortName},
		{"ConfigKey", ConfigKeyProblem, validation.IsConfigMapKey},
		{"PathSegment", PathSegmentProblem, content.IsPathSegmentName},
	} {
		t.Run(test.name, func(t *testing.T) {
			for _, text := range texts {
				if ours, theirs := test.ours(text), test.theirs(text); (ours == "") != (len(theirs) == 0) {
					t.Fatalf("of %q we say %q, and apimachinery says %q", text, ours, theirs)
				}
			}
			if allocations := testing.AllocsPerRun(10, func() { test.ours("web-1") }); allocations > 0 {
				t.Errorf("a valid name costs %g allocations", allocations)
			}
		})
	}
}

func TestQuantity(t *testing.T) {
	for text, want := range map[string]string{
		"1Gi": "1Gi", " 500m ": "500m", "1e3": "1e3", "2E": "2E", "1Ei": "1Ei",
		"1GB": "", "": "", "1e999999999": "", "1e-999999999": "", strings.Repeat("9", 1000): "",
	} {
		got := ""
		if quantity, ok := Quantity(&syntax.Node{Kind: syntax.String, Text: text}); ok {
			got = quantity.String()
		}
		if got != want {
			t.Errorf("Quantity(%.20q) = %q, want %q", text, got, want)
		}
	}
}
