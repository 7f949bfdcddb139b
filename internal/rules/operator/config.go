package operator

import (
	"slices"
	"strconv"
	"strings"

	"pulumi-k8s-lsp/internal/index"
	"pulumi-k8s-lsp/internal/syntax"
)

// configFields hold a Stack's configuration, in the order in which the controller lists it.
var configFields = [...]string{"config", "configRef", "secrets", "secretsRef"}

func (w *workspace) checkConfig() {
	if config := w.stack.Get("config"); config.Present() && config.Kind != syntax.Mapping {
		w.pass.ReportKey(configNotMap, config,
			"config must be a mapping of keys to values, but is %s; the operator cannot decode this Stack, which can hold up every other",
			config.Kind)
	}
	seen := map[string]*syntax.Node{}
	for _, field := range configFields {
		for _, entry := range w.stack.Get(field).Entries() {
			if parts := strings.Split(entry.Key, ":"); len(parts) > 3 || len(parts) == 3 && parts[1] != "config" {
				w.pass.ReportKey(configKeyInvalid, entry,
					"config key %s has too many colons, which stalls the Stack; use %s and nest the rest in its value",
					syntax.Quote(entry.Key), syntax.Quote(parts[0]+":"+parts[1]))
			}
			if first := seen[entry.Key]; first != nil && entry.Present() && w.release > v1 {
				w.pass.ReportKey(configKeyDuplicate, entry,
					"%s is already set under %s, and a repeated key stops the operator from ever creating the workspace; keep one",
					syntax.Quote(entry.Key), w.pass.Name(first.Container())).SeeAt(first.Heading().Location(), "first set here")
			} else if entry.Present() {
				seen[entry.Key] = entry
			}
		}
	}
	for _, ref := range w.stack.Get("configRef").Entries() {
		name, _ := ref.Get("name").Str()
		key, _ := ref.Get("key").Str()
		if value := w.contentOfKey(index.ConfigMap, name, key); ref.Get("json").True() && value.traits.Has(index.NotJSON) {
			w.pass.ReportKey(configJSONInvalid, ref, "json is true, but key %s of ConfigMap %s does not hold JSON, which stalls the Stack",
				syntax.Quote(key), syntax.Quote(name)).
				SeeAt(value.holder, "the value is here")
		}
	}
	w.checkStructuredConfig()
}

func (w *workspace) checkStructuredConfig() {
	image := w.image()
	if image == nil || !w.hasStockImage() || !predatesStructuredConfig(image.Text) {
		return
	}
	const needs = "needs Pulumi 3.202.0 or later, and the workspace's image is older, which stalls the Stack"
	for _, entry := range w.stack.Get("config").Entries() {
		if entry.Present() && entry.Kind != syntax.String {
			finding := report(w.pass, configNeedsNewerCLI, entry, "%s as a config value %s; use a string or a newer image",
				entry.Kind, needs).See(image, "the image")
			if entry.Scalar() {
				finding.Suggest("Quote the value", entry.Set(entry.Text))
			}
		}
	}
	for _, ref := range w.stack.Get("configRef").Entries() {
		if json := ref.Get("json"); json.True() {
			report(w.pass, configNeedsNewerCLI, json, "json: true %s; use a newer image", needs).See(image, "the image")
		}
	}
}

// predatesStructuredConfig reports whether an image's tag is certainly below 3.202.0.
func predatesStructuredConfig(image string) bool {
	image, _, _ = strings.Cut(image, "@")
	_, tag, _ := strings.Cut(image, ":")
	tag, _, _ = strings.Cut(strings.TrimPrefix(tag, "v"), "-")
	majorText, rest, _ := strings.Cut(tag, ".")
	minorText, _, _ := strings.Cut(rest, ".")
	major, majorErr := strconv.Atoi(majorText)
	minor, minorErr := strconv.Atoi(minorText)
	return majorErr == nil && minorErr == nil && (major < 3 || major == 3 && minor < 202)
}

// checkProgramConfig compares what the Stack sets with what its Program requires.
func (w *workspace) checkProgramConfig() {
	ref := w.program()
	name, _ := ref.Get("name").Str()
	found := w.find(index.Program, name)
	if len(found.Objects) == 0 {
		return
	}
	program, own := found.Objects[0], index.Summarize(w.pass.Object.Root, index.Stack.Group, index.Stack.Kind)
	var unset []index.Key
	for _, key := range program.Keys {
		required := func(o *index.Object) bool {
			return o.Key(key.Name) != nil && o.Key(key.Name).Traits.Has(index.NoDefault)
		}
		if found.All(required) && !maySet(own, name, key.Name) {
			unset = append(unset, key)
		}
	}
	if len(unset) == 0 {
		return
	}
	others := ""
	if len(unset) > 1 {
		others = " (and " + strconv.Itoa(len(unset)-1) + " more)"
	}
	finding := w.pass.ReportKey(programConfigUnset, ref,
		"Program %s has no default for %s%s and this Stack does not set it, so the run fails; add it to config or secretsRef",
		syntax.Quote(name), syntax.Quote(unset[0].Name), others)
	for _, key := range unset[:min(len(unset), maxRelated)] {
		finding.SeeAt(program.Locate(key.At), "%s is declared here", syntax.Quote(key.Name))
	}
}

// maxRelated bounds the related places of one finding.
const maxRelated = 8

// maySet reports whether a Stack may give a value to a key of the Program.
func maySet(stack *index.Object, program, key string) bool {
	key = strings.TrimPrefix(key, program+":")
	return slices.ContainsFunc([]string{key, program + ":" + key, program + ":config:" + key}, func(spelling string) bool {
		return !stack.Lacks(spelling)
	})
}
