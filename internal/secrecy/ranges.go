package secrecy

import "slices"

// Range is a stretch of a text, in bytes.
type Range struct{ Start, End int }

// Merge sorts ranges, and joins those that overlap.
func Merge(ranges []Range) (joined []Range) {
	slices.SortFunc(ranges, func(a, b Range) int { return a.Start - b.Start })
	for _, next := range ranges {
		if last := len(joined) - 1; last >= 0 && next.Start <= joined[last].End {
			joined[last].End = max(joined[last].End, next.End)
		} else {
			joined = append(joined, next)
		}
	}
	return joined
}

// Overlapping returns those of some merged ranges that overlap start to end.
func Overlapping(merged []Range, start, end int) []Range {
	first, _ := slices.BinarySearchFunc(merged, start+1, func(r Range, at int) int { return r.End - at })
	last, _ := slices.BinarySearchFunc(merged, end, func(r Range, at int) int { return r.Start - at })
	return merged[first:max(first, last)]
}
