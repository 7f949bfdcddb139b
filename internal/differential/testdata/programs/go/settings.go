package main

const (
	namespace = "shop"
	sizeLabel = namespace + "/size"
	basePort  = 8000 + 80
)

type level int

const (
	low level = iota + 1
	high
)

var sizes = map[string]string{"small": "s", "large": "l"}

func mode(number level) (name string) {
	switch number {
	case low:
		name = "low"
	case high, 3:
		name = "high"
	default:
		name = "none"
	}
	return
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}
