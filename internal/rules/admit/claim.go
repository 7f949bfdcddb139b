package admit

import (
	"cmp"
	"slices"
	"strings"

	"pulumi-k8s-lsp/internal/index"
	"pulumi-k8s-lsp/internal/rules"
	"pulumi-k8s-lsp/internal/rules/apiserver/expect"
	"pulumi-k8s-lsp/internal/syntax"
)

func checkClaim(p *rules.Pass) {
	if p.Object.Kind != index.Claim.Kind || p.Object.Schema.Custom {
		return
	}
	spec := p.Object.Root.Get("spec")
	s, isKnown := scopeOf(p)
	name, _ := spec.Get("volumeName").Str()
	name = strings.Clone(name)
	x := p.IndexIf(func(x *index.Index) bool {
		return isKnown && (s.named(x, index.Volume, name) != nil || len(s.inNamespace(x, index.LimitRange)) > 0)
	})
	if x == nil {
		return
	}
	if volume := s.named(x, index.Volume, name); volume != nil && !volume.Spec.Open && volume.Spec.Get("claimRef/name") == nil {
		// A volume that is reserved for a claim is bound with no questions asked.
		checkBinding(p, spec, volume)
	}
	size := spec.At("resources", "requests", "storage")
	for _, limits := range s.inNamespace(x, index.LimitRange) {
		amount, isKnown := expect.Quantity(size)
		for field, side := range map[string]int{"min": -1, "max": 1} {
			broken := limitOf(limits, index.Claim.Kind, "storage", field)
			if isKnown && broken != nil && amount.Cmp(broken.Quantity) == side {
				p.Report(limitRange, size, "%s is beyond the %s %s of LimitRange %s, so this claim is refused",
					size.Show(), field, broken.text, syntax.Quote(limits.Name)).
					SeeAt(broken.at, "it is set here")
			}
		}
	}
}

func checkBinding(p *rules.Pass, spec *syntax.Node, volume *index.Object) {
	report := func(at *syntax.Node, has string) *rules.Finding {
		return p.Report(claimCannotBind, at, "volume %s %s, so this claim stays Pending with VolumeMismatch",
			syntax.Quote(volume.Name), has).
			SeeAt(volume.Locate(volume.NameAt), "the volume is here")
	}
	own := func(path, fallback string) string {
		if found := volume.Spec.Get(path); found != nil {
			return found.Value
		}
		return fallback
	}
	// A deprecated annotation may name the class instead.
	class, wanted := own("storageClassName", ""), spec.Get("storageClassName")
	switch text, isKnown := wanted.Str(); {
	case !p.Object.Root.At("metadata", "annotations", "volume.beta.kubernetes.io/storage-class").Absent():
	case isKnown && text != class:
		report(wanted, "has the storage class "+syntax.Quote(class)).Suggest("Change to "+syntax.Quote(class), wanted.Set(class))
	case wanted == nil && class != "":
		finding := report(spec.Get("volumeName"), "has the storage class "+syntax.Quote(class))
		finding.Message += ", unless that is the cluster's default"
		finding.Suggest("Add the storage class", spec.Dialect().Insert(spec, syntax.Pairs{{Key: "storageClassName", Value: class}}))
	}
	size := spec.At("resources", "requests", "storage")
	if amount, isKnown := expect.Quantity(size); isKnown {
		if capacity := boundAt(volume, "capacity/storage"); capacity != nil && amount.Cmp(capacity.Quantity) > 0 {
			report(size, "holds only "+capacity.text)
		}
	}
	for _, mode := range spec.Get("accessModes").Elements() {
		isOffered := func(item index.Label) bool {
			return strings.HasPrefix(item.Key, "accessModes/") && item.Value == mode.Text
		}
		if mode.Scalar() && !slices.ContainsFunc(volume.Spec.Items, isOffered) {
			report(mode, "does not list this access mode")
		}
	}
	if mode, isKnown := spec.Get("volumeMode").StrOr("Filesystem"); isKnown && mode != own("volumeMode", "Filesystem") {
		report(cmp.Or(spec.Get("volumeMode"), spec.Get("volumeName")), "has the mode "+own("volumeMode", "Filesystem"))
	}
}
