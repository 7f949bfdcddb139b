package assist_test

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"

	"pulumi-k8s-lsp/internal/assist"
	"pulumi-k8s-lsp/internal/syntax"
)

var shop = map[string]string{
	"Chart.yaml": "apiVersion: v2\nname: shop\nversion: 1.0.0\n",
	"values.yaml": `image:
  # -- Which build to run.
  tag: "1.2"
  pullPolicy: Always
hosts:
  - name: a
password: hunter2
resources: {}
extras:
  enabled: false
  tolerations: []
`,
	"values-prod.yaml":       "image:\n  tag: \"2\"\n",
	"templates/_helpers.tpl": "{{/* The name of every object. */}}\n{{- define \"shop.name\" }}{{ .Release.Name }}-shop{{ end }}\n",
	"templates/pod.yaml": `apiVersion: v1
kind: Pod
metadata:
  name: {{ include "shop.name" . }}
spec:
  {{- if .Values.extras.enabled }}
  tolerations: {{- toYaml .Values.extras.tolerations | nindent 4 }}
  {{- end }}
  containers:
    - name: shop
      {{- with .Values.image }}
      image: shop:{{ .tag }}
      imagePullPolicy: {{ .pullPolicy }}
      {{- end }}
      {{- with .Values.resources }}
      resources: {{- toYaml . | nindent 8 }}
      {{- end }}
      args: [{{ .Values.password }}, {{ .Values.optional }}]
`,
}

// openInShop returns a file of the chart. If old is "", the marked text is all of it.
func openInShop(t *testing.T, name, old, marked string) (*bench, assist.Document, int) {
	if old != "" {
		marked = strings.Replace(shop[name], old, marked, 1)
	}
	saved := maps.Clone(shop)
	saved[name] = strings.Replace(marked, "¦", "", 1)
	b := newBench(t, 34, saved)
	d, offset, _ := b.open(t, name, marked)
	return b, d, offset
}

func TestCompleteInAChart(t *testing.T) {
	const added = "templates/new.yaml"
	for _, c := range []struct{ file, old, text, pick, gives, without string }{
		{added, "", "a: {{ .Values.¦ }}", "image", ".Values.image }}", "tag"},
		{added, "", "a: {{ .Values.op¦", "optional", ".Values.optional", "op"},
		{added, "", "{{ if true }}{{ with .Values.image }}{{ quote (.¦", "tag", "(.tag", "Values"},
		{added, "", "{{ range $host := .Values.hosts }}{{ $host.¦ }}{{ end }}", "name", "$host.name", "image"},
		{added, "", "{{ range .Values.hosts }}{{ $.Release.N¦ }}{{ end }}", "Namespace", "$.Release.Namespace", "Version"},
		{added, "", "{{ broken ( }}\n{{ .¦ }}", "Values", "{{ .Values }}", "tag"},
		{added, "", `{{ include "sh¦" . }}`, "shop.name", `"shop.name" .`, "toYaml"},
		{added, "", "{{ .Values.image | toY¦ }}", "toYaml", "| toYaml }}", "env"},
		{"values.yaml", "resources: {}", "resources:\n  ¦", "limits", "resources:\n  limits:\n    \n", "image"},
		{"values.yaml", "Always", "¦", "Never", "pullPolicy: Never", "true"},
		{"values.yaml", "tolerations: []", "tolerations:\n    - ¦", "effect", "- effect: ", "limits"},
		{"values-prod.yaml", "", "image:\n  tag: a\n  ¦", "pullPolicy", "  pullPolicy: ", "tag"},
	} {
		_, d, offset := openInShop(t, c.file, c.old, c.text)
		found := d.Complete(offset)
		i := slices.IndexFunc(found, func(offer assist.Completion) bool { return offer.Label == c.pick })
		if i < 0 || !strings.Contains(accept(d.Text, found[i]), c.gives) {
			t.Errorf("%q: none of %d completions gives %q", c.text, len(found), c.gives)
		}
		if slices.ContainsFunc(found, func(offer assist.Completion) bool { return offer.Label == c.without }) {
			t.Errorf("%q offers %s", c.text, c.without)
		}
	}
	for _, quiet := range []string{"{{ end¦ }}", "{{ ¦ }}", `{{ printf "a.¦" }}`, "{{/* a.¦ */}}"} {
		if _, d, offset := openInShop(t, added, "", quiet); len(d.Complete(offset)) > 0 {
			t.Errorf("%q has completions", quiet)
		}
	}
}

func TestHoverInAChart(t *testing.T) {
	const pod = "templates/pod.yaml"
	for _, c := range []struct{ file, old, marked, want string }{
		{pod, ".tag", ".t¦ag", ".Values.image.tag\n\nDefault: \"1.2\"\n\nWhich build to run."},
		{pod, "shop.name", "shop.n¦ame", "The name of every object."},
		{pod, "nindent", "nin¦dent", "nindent SPACES TEXT"},
		{pod, ".password", ".pass¦word", ".Values.password"},
		{pod, "{{ .pullPolicy }}", "{{ .pull¦Policy", "Default: Always"},
		{"templates/_helpers.tpl", ".Name", ".Na¦me", "installed under"},
		{"values.yaml", "resources", "reso¦urces", "ResourceRequirements"},
		{"values.yaml", "resources: {}", "resources: {li¦mits: {cpu: 1}}", "maximum amount"},
	} {
		_, d, offset := openInShop(t, c.file, c.old, c.marked)
		if hover := d.HoverAt(offset); hover == nil || !strings.Contains(hover.Plain, c.want) || strings.Contains(hover.Plain, "hunter2") {
			t.Errorf("the hover on %s is %+v", c.marked, hover)
		}
	}
}

func TestNavigateInAChart(t *testing.T) {
	for _, c := range []struct{ file, old, marked, definitions, references string }{
		{"templates/pod.yaml", ".tag", ".t¦ag", "[values.yaml:3]", "[templates/pod.yaml:12 values-prod.yaml:2]"},
		{"values.yaml", "extras", "ex¦tras", "[values.yaml:9]", "[templates/pod.yaml:6 templates/pod.yaml:7]"},
		{"templates/pod.yaml", "shop.name", "shop.n¦ame", "[templates/_helpers.tpl:2]", "[templates/pod.yaml:4]"},
		{"templates/new.yaml", "", "{{ .Chart.Ver¦sion }}", "[Chart.yaml:3]", "[templates/new.yaml:1]"},
	} {
		b, d, offset := openInShop(t, c.file, c.old, c.marked)
		lines := func(places []syntax.Location) string {
			var all []string
			for _, at := range places {
				all = append(all, fmt.Sprintf("%s:%d", at.Path[len(b.folder)+1:], 1+strings.Count(b.texts[at.Path][:at.Start], "\n")))
			}
			return fmt.Sprint(all)
		}
		if definitions, references := lines(d.Definitions(offset)), lines(d.References(offset)); definitions != c.definitions || references != c.references {
			t.Errorf("%s is defined at %s, and used at %s", c.marked, definitions, references)
		}
	}
}

func TestInlayHintsShowValuesButNoSecret(t *testing.T) {
	_, d, _ := openInShop(t, "templates/pod.yaml", "spec", "spec")
	var shown []string
	for _, hint := range d.InlayHints() {
		shown = append(shown, d.Text[strings.LastIndex(d.Text[:hint.Offset], "{{"):hint.Offset]+hint.Label)
	}
	want := []string{`{{ include "shop.name" . }}release-name-shop`, "{{ .tag }}1.2", "{{ .pullPolicy }}Always"}
	if !slices.Equal(shown, want) {
		t.Errorf("the hints are %q", shown)
	}
}

func TestTheValuesOfAnInstallGetTheChartsHelp(t *testing.T) {
	for name, before := range map[string]string{
		"release.yaml": "apiVersion: helm.toolkit.fluxcd.io/v2\nkind: HelmRelease\nspec:\n" +
			"  chart: {spec: {chart: ./charts/shop, sourceRef: {kind: GitRepository, name: flux-system}}}\n  values:\n",
		"app.yaml":           "apiVersion: argoproj.io/v1alpha1\nkind: Application\nspec:\n source:\n  path: charts/shop\n  helm:\n   valuesObject:\n",
		"kustomization.yaml": "helmCharts:\n- name: shop\n  valuesInline:\n",
	} {
		saved := map[string]string{}
		for file, text := range shop {
			saved["charts/shop/"+file] = text
		}
		b := newBench(t, 34, saved)
		for marked, want := range map[string]string{"    ¦": "image", "    resources:\n      ¦": "limits", "    image:\n      pullPolicy: ¦": "Never"} {
			d, offset, _ := b.open(t, name, before+marked+"\n")
			if !slices.ContainsFunc(d.Complete(offset), func(offer assist.Completion) bool { return offer.Label == want }) {
				t.Errorf("%s does not offer %s", name, want)
			}
		}
		d, offset, _ := b.open(t, name, before+"    image: {t¦ag: a}\n")
		if hover := d.HoverAt(offset); hover == nil || !strings.Contains(hover.Plain, "Which build to run.") {
			t.Errorf("the hover in %s is %+v", name, hover)
		}
	}
}
