package yaml

import (
	"strconv"
	"strings"

	"pulumi-k8s-lsp/internal/syntax"
)

// Resolver gives a plain scalar its kind, and the text of syntax.Node.Text.
type Resolver func(plain string) (syntax.Kind, string)

// resolveKubectl follows YAML 1.1 as kubectl does: yes and off are booleans.
func resolveKubectl(plain string) (syntax.Kind, string) {
	if len(plain) <= 3 {
		switch plain {
		case "y", "Y", "yes", "Yes", "YES", "on", "On", "ON":
			return syntax.Bool, "true"
		case "n", "N", "no", "No", "NO", "off", "Off", "OFF":
			return syntax.Bool, "false"
		}
	}
	return ResolveCore(plain)
}

// ResolveCore knows only true and false as booleans, as Pulumi and kustomize do.
func ResolveCore(plain string) (syntax.Kind, string) {
	if plain == "" {
		return syntax.Null, ""
	}
	if c := plain[0]; c >= '0' && c <= '9' || c == '-' || c == '+' || c == '.' {
		return resolveNumber(plain)
	}
	if len(plain) <= 5 {
		switch plain {
		case "true", "True", "TRUE":
			return syntax.Bool, "true"
		case "false", "False", "FALSE":
			return syntax.Bool, "false"
		case "~", "null", "Null", "NULL":
			return syntax.Null, ""
		}
	}
	return syntax.String, plain
}

func resolveNumber(plain string) (syntax.Kind, string) {
	unsigned := plain
	if plain[0] == '+' || plain[0] == '-' {
		unsigned = plain[1:]
	}
	switch unsigned {
	case ".inf", ".Inf", ".INF":
		return syntax.Float, strings.TrimSuffix(plain[:1], ".") + "Inf"
	case ".nan", ".NaN", ".NAN":
		if plain[0] == '.' {
			return syntax.Float, "NaN"
		}
	}
	decimal := true
	for _, c := range []byte(plain) {
		if c < '0' || c > '9' {
			decimal = false
			if strings.IndexByte("+-._xXoOabcdefABCDEF", c) < 0 {
				return syntax.String, plain
			}
		}
	}
	if decimal && len(plain) < 19 && (plain[0] != '0' || len(plain) == 1) {
		return syntax.Int, plain
	}
	// Versions and addresses would each cost three failed conversions.
	if strings.Count(plain, ".") > 1 {
		return syntax.String, plain
	}
	digits := plain
	if plain[0] != '.' {
		digits = strings.ReplaceAll(plain, "_", "")
	}
	if value, err := strconv.ParseInt(digits, 0, 64); err == nil {
		return syntax.Int, strconv.FormatInt(value, 10)
	}
	if value, err := strconv.ParseUint(digits, 0, 64); err == nil {
		return syntax.Int, strconv.FormatUint(value, 10)
	}
	if value, err := strconv.ParseFloat(digits, 64); err == nil && !strings.ContainsAny(digits, "xX") {
		return syntax.Float, strconv.FormatFloat(value, 'g', -1, 64)
	}
	return syntax.String, plain
}
