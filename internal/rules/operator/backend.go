package operator

import (
	"path"
	"slices"
	"strings"

	"pulumi-k8s-lsp/internal/index"
	"pulumi-k8s-lsp/internal/rules"
	"pulumi-k8s-lsp/internal/syntax"
)

// backend is where Pulumi keeps a stack's state. If neither cloud nor diy is set, that is unknown.
type backend struct {
	cloud, diy bool
	// entry is what sets it, or nil.
	entry *syntax.Node
}

func (w *workspace) checkBackend() {
	state := w.resolveBackend()
	if name := w.stack.Entry("stack"); name != nil && state.cloud && w.lacksValue(tokenVariable) {
		w.pass.ReportKey(accessTokenMissing, name,
			"this stack's state is in Pulumi Cloud, but nothing sets %s, so logging in fails; add it to envRefs, or set backend",
			tokenVariable)
	}
	if environment := w.stack.Get("environment"); state.diy && isSet(environment) {
		w.pass.ReportKey(escNeedsCloud, environment,
			"ESC environments need Pulumi Cloud, and with this backend the Stack stalls; remove environment or change the backend").
			See(nameOf(state.entry), "the backend is set here")
	}
	w.checkSecretsProvider(state)
	w.checkStackName(state)
}

var backendSchemes = []string{"s3", "gs", "azblob", "file", "postgres", "https"}

// resolveBackend also reports a bad URL, but never repeats it, since it may hold a password.
func (w *workspace) resolveBackend() backend {
	v := w.env.last(backendVariable)
	if v == nil || v.isBlank() {
		return backend{cloud: w.isTransparent()}
	}
	value := w.contentOf(v)
	switch {
	case w.env.open && v.layer < containerEnv && !w.spec.Settled(), !value.traits.Has(index.Seen):
		return backend{}
	case value.traits.Has(index.WebURL | index.Blank):
		return backend{cloud: true, entry: v.entry}
	case value.traits.Has(index.StorageURL):
		if folder, isFile := strings.CutPrefix(value.text, "file://"); isFile && w.release > v1 && w.isEphemeral(folder) {
			report(w.pass, backendFileEphemeral, nameOf(v.entry),
				"this folder is on no persistent volume of container pulumi, so the state is lost whenever the workspace pod is replaced; "+
					"mount a claim there, or use a bucket")
		}
		return backend{diy: true, entry: v.entry}
	}
	scheme, rest, found := strings.Cut(value.text, "://")
	nearest := ""
	if found {
		nearest = nearestScheme(scheme)
	}
	finding := report(w.pass, backendURLInvalid, nameOf(v.entry),
		"Pulumi does not know this kind of backend URL, so selecting the stack fails; %s",
		didYouMean(nearest, "start it with https://, s3://, gs://, azblob://, postgres:// or file://")).
		SeeAt(value.holder, "the value is here")
	if nearest != "" && v.value != nil {
		finding.Suggest("Change to "+nearest, v.value.Set(nearest+rest))
	}
	return backend{}
}

func nearestScheme(scheme string) string {
	scheme = strings.ToLower(scheme)
	switch {
	case scheme == "gcs":
		scheme = "gs"
	case scheme == "azure" || scheme == "az":
		scheme = "azblob"
	case scheme == "postgresql":
		scheme = "postgres"
	case !slices.Contains(backendSchemes, scheme):
		if scheme = rules.Nearest(scheme, backendSchemes); scheme == "" {
			return ""
		}
	}
	return scheme + "://"
}

// isEphemeral reports whether a folder of container pulumi certainly dies with the pod.
func (w *workspace) isEphemeral(folder string) bool {
	folder, _, _ = strings.Cut(folder, "?")
	if below, inHome := strings.CutPrefix(folder, "~"); inHome {
		// The home folder depends on the image and the user.
		return w.hasStockImage() && w.env.last("HOME") == nil && w.isEphemeral("/home/pulumi/"+below) && w.isEphemeral("/root/"+below)
	}
	if !path.IsAbs(folder) {
		folder = "/share/workspace/" + folder
	}
	mount, _ := mountOver(w.pulumi.Get("volumeMounts"), path.Clean(folder))
	if mount == nil || mount.Get("name").Equals(shareVolume) {
		return true
	}
	name, known := mount.Get("name").Str()
	return known && isEmptyDir(named(w.pod.Get("volumes"), name))
}

var keyServices = []string{"awskms", "azurekeyvault", "gcpkms", "hashivault"}

func (w *workspace) checkSecretsProvider(state backend) {
	const fallbackVariable = "PULUMI_FALLBACK_TO_STATE_SECRETS_MANAGER"
	provider := w.stack.Get("secretsProvider")
	text, known := provider.StrOr("default")
	// A Program has no settings file that could record the provider.
	forgetful := state.diy && w.program() != nil
	noPassphrase := w.lacks("PULUMI_CONFIG_PASSPHRASE") && w.lacks("PULUMI_CONFIG_PASSPHRASE_FILE")
	switch kind, _, _ := strings.Cut(text, ":"); {
	case !known:
	case kind == "passphrase":
		if noPassphrase {
			report(w.pass, passphraseMissing, provider,
				"nothing sets PULUMI_CONFIG_PASSPHRASE, so Pulumi asks for the passphrase and fails; add it to envRefs")
		}
	case kind == "default":
		if noPassphrase && forgetful {
			report(w.pass, passphraseMissing, nameOf(state.entry),
				"with this backend Pulumi encrypts secrets by a passphrase, but nothing sets PULUMI_CONFIG_PASSPHRASE, so the run fails; "+
					"add it to envRefs")
		}
	case slices.Contains(keyServices, kind):
		if forgetful && w.release >= v23 && w.lacksValue(fallbackVariable) {
			literal := fields("type", "Literal", "literal", fields("value", "true"))
			report(w.pass, secretsProviderForgotten, provider,
				"only the first workspace pod remembers this provider, and later ones ask for a passphrase; set %s to \"true\"",
				fallbackVariable).
				Suggest("Set "+fallbackVariable, graft(w.stack, fields("envRefs", fields(fallbackVariable, literal))))
		}
	default:
		finding := report(w.pass, secretsProviderInvalid, provider,
			"Pulumi knows no secrets provider %s, so creating the stack fails; "+
				"use passphrase, or start with awskms://, azurekeyvault://, gcpkms:// or hashivault://", syntax.Quote(kind))
		if strings.HasPrefix(text, "arn:aws") {
			finding.Suggest("Start with awskms:///", provider.Set("awskms:///"+text))
		}
	}
}
