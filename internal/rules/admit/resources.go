package admit

import (
	"slices"
	"strconv"
	"strings"

	"k8s.io/apimachinery/pkg/api/resource"

	"pulumi-k8s-lsp/internal/index"
	"pulumi-k8s-lsp/internal/rules/apiserver/expect"
	"pulumi-k8s-lsp/internal/syntax"
)

// bound is an amount in a LimitRange or a volume.
type bound struct {
	resource.Quantity
	text string
	at   syntax.Location
}

// boundAt returns the first of some paths in an object's spec that has an amount, or nil.
func boundAt(object *index.Object, paths ...string) *bound {
	for _, path := range paths {
		if found := object.Spec.Get(path); found != nil {
			if amount, isValid := expect.Quantity(&syntax.Node{Kind: syntax.String, Text: found.Value}); isValid {
				return &bound{amount, found.Value, object.Locate(found.ValueAt)}
			}
		}
	}
	return nil
}

// limitOf returns one field of a LimitRange's item for a type, or of the later fields from which the server fills that in.
func limitOf(limits *index.Object, limitType, name string, fields ...string) *bound {
	for i := 0; ; i++ {
		item := "limits/" + strconv.Itoa(i) + "/"
		own := limits.Spec.Get(item + "type")
		if own == nil {
			return nil
		}
		for _, field := range fields {
			if found := boundAt(limits, item+field+"/"+name); found != nil && own.Value == limitType {
				return found
			}
		}
	}
}

var computeResources = [...]string{"cpu", "memory", "ephemeral-storage"}

func (p pod) checkResources(ranges, quotas []*index.Object) {
	for _, container := range p.containers() {
		if !container.Get("resources").Settled() {
			continue
		}
		for _, name := range computeResources {
			request, limit := container.At("resources", "requests", name), container.At("resources", "limits", name)
			for _, limits := range ranges {
				p.checkRange(limits, name, request, limit)
			}
		}
		// A pod's own resources stand in for its containers'.
		if p.spec.Get("resources").Absent() {
			p.checkQuotas(container, ranges, quotas)
		}
	}
}

func (p pod) checkRange(limits *index.Object, name string, request, limit *syntax.Node) {
	of := func(fields ...string) *bound { return limitOf(limits, "Container", name, fields...) }
	report := func(value *syntax.Node, how string, broken *bound) {
		p.Report(limitRange, value, "%s is %s %s of LimitRange %s, so %s",
			value.Show(), how, broken.text, syntax.Quote(limits.Name), p.outcome()).
			SeeAt(broken.at, "it is set here")
	}
	least, most, fallback := of("min"), of("max"), of("default", "max")
	for _, value := range [...]*syntax.Node{request, limit} {
		switch amount, isKnown := expect.Quantity(value); {
		// The server reads a null as zero.
		case value != nil && value.Absent() && least != nil && !least.IsZero():
			report(value, "below the minimum", least)
		case !isKnown:
		case least != nil && amount.Cmp(least.Quantity) < 0:
			report(value, "below the minimum", least)
		case most != nil && amount.Cmp(most.Quantity) > 0:
			report(value, "above the maximum", most)
		case value == request && limit.Absent() && fallback != nil && amount.Cmp(fallback.Quantity) > 0:
			report(value, "above the default limit", fallback)
		}
	}
	requested, hasRequest := expect.Quantity(request)
	limited, hasLimit := expect.Quantity(limit)
	ratio := of("maxLimitRequestRatio")
	if ratio == nil || !hasRequest || !hasLimit {
		return
	}
	if limited.AsApproximateFloat64() > 1.001*ratio.AsApproximateFloat64()*requested.AsApproximateFloat64() {
		report(limit, "more times its request than the ratio", ratio)
	}
}

// checkQuotas reports what a container must state for a quota to count it, and no LimitRange fills in.
func (p pod) checkQuotas(container *syntax.Node, ranges, quotas []*index.Object) {
	for _, quota := range quotas {
		if slices.ContainsFunc(quota.Spec.Items, func(item index.Label) bool { return strings.HasPrefix(item.Key, "scope") }) {
			continue
		}
		var lacking []string
		for _, name := range computeResources[:2] {
			isFilledIn := func(fields ...string) bool {
				return slices.ContainsFunc(ranges, func(limits *index.Object) bool {
					return limitOf(limits, "Container", name, fields...) != nil
				})
			}
			hasLimit := !container.At("resources", "limits", name).Absent() || isFilledIn("default", "max")
			hasRequest := hasLimit || !container.At("resources", "requests", name).Absent() || isFilledIn("defaultRequest", "min")
			if !hasRequest && boundAt(quota, "hard/requests."+name, "hard/"+name) != nil {
				lacking = append(lacking, "requests."+name)
			}
			if !hasLimit && boundAt(quota, "hard/limits."+name) != nil {
				lacking = append(lacking, "limits."+name)
			}
		}
		if len(lacking) > 0 {
			p.ReportKey(quotaNeedsValue, container,
				"ResourceQuota %s needs each container to state %s, so %s, unless a LimitRange in the cluster has defaults",
				syntax.Quote(quota.Name), strings.Join(lacking, ", "), p.outcome()).SeeAt(quota.Locate(quota.NameAt), "the quota is here")
		}
	}
}
