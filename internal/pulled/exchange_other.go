//go:build !linux && !darwin

package pulled

import "errors"

func exchange(_, _ string) error { return errors.ErrUnsupported }
