package pulumi

import (
	"math"
	"strconv"
	"strings"
)

// version packs major, minor and patch so that they compare as numbers.
type version int64

const (
	patchStep version = 1
	minorStep         = patchStep << 20
	majorStep         = minorStep << 20
	endless   version = math.MaxInt64
)

func versionOf(major, minor version) version { return major*majorStep + minor*minorStep }

// versions is a range, without its high end.
type versions struct{ low, high version }

// newest is assumed where no file names a version.
var newest = versions{endless - 1, endless}

func (v versions) within(low, high version) bool { return v.low >= low && v.high <= high }

func (v versions) hull(other versions) versions {
	return versions{min(v.low, other.low), max(v.high, other.high)}
}

// parseVersion returns a version and the step of its last given part, which is 0 if it has none.
func parseVersion(text string) (v, step version) {
	parts := strings.SplitN(strings.TrimPrefix(text, "v"), ".", 3)
	for i, part := range parts {
		digits := part[:len(part)-len(strings.TrimLeft(part, "0123456789"))]
		number, err := strconv.ParseUint(digits, 10, 19)
		if err != nil {
			break
		}
		step = []version{majorStep, minorStep, patchStep}[i]
		v += version(number) * step
	}
	return v, step
}

// parseRange reads the ranges of npm, pip and Poetry. One that names no version means the newest.
func parseRange(text string) versions {
	var all versions
	for i, option := range strings.Split(text, "||") {
		if next := parseBounds(option); i == 0 {
			all = next
		} else {
			all = all.hull(next)
		}
	}
	return all
}

func parseBounds(text string) versions {
	if low, high, between := strings.Cut(text, " - "); between {
		text = ">=" + low + " <=" + high
	}
	bounds, bounded := versions{0, endless}, false
	for rest := text; rest != ""; {
		rest = strings.TrimLeft(rest, " ,()")
		number := strings.TrimLeft(rest, "<>=~^! ")
		operator := strings.TrimSpace(rest[:len(rest)-len(number)])
		rest = ""
		if end := strings.IndexAny(number, " ,)"); end >= 0 {
			number, rest = number[:end], number[end:]
		}
		v, step := parseVersion(number)
		if step == 0 || operator == "!=" {
			continue
		}
		next := versions{v, v + step}
		switch operator {
		case ">", ">=":
			next.high = endless
		case "<":
			next = versions{0, v}
		case "<=":
			next.low = 0
		case "^":
			next.high = v - v%majorStep + majorStep
		case "~":
			next.high = v - v%max(step, minorStep) + max(step, minorStep)
		case "~=":
			wider := min(step<<20, majorStep)
			next.high = v - v%wider + wider
		}
		bounds, bounded = versions{max(bounds.low, next.low), min(bounds.high, next.high)}, true
	}
	if !bounded {
		return newest
	}
	return bounds
}
