package schema

import (
	"fmt"
	"regexp"
	"strconv"
)

// Release is a Kubernetes minor version: 34 is 1.34.
type Release int

// The releases in the bundle.
const (
	Oldest Release = 29
	Newest Release = 38
)

// ParseRelease reads 1.34, v1.34 or 1.34.3, and refuses a release that is not bundled.
func ParseRelease(text string) (Release, error) {
	match := regexp.MustCompile(`^v?1\.(\d{1,4})(\.\d+([-+].*)?)?$`).FindStringSubmatch(text)
	if match == nil {
		return 0, fmt.Errorf("%q is not a Kubernetes version; write it like %s", text, Newest)
	}
	minor, _ := strconv.Atoi(match[1])
	if release := Release(minor); release >= Oldest && release <= Newest {
		return release, nil
	}
	return 0, fmt.Errorf("no schemas for Kubernetes %s; choose %s to %s", text, Oldest, Newest)
}

func (r Release) String() string { return "1." + strconv.Itoa(int(r)) }
