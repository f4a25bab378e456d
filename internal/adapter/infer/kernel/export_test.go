package kernel

// Names lists the implementations that this processor can run. The last is the portable one.
func Names() []string {
	var names []string
	for _, impl := range available {
		names = append(names, impl.name)
	}
	return names
}

// With runs work with the named implementation in use.
func With(name string, work func()) {
	defer func(before *implementation) { active = before }(active)
	for _, impl := range available {
		if impl.name == name {
			active = impl
			work()
		}
	}
}

// MulAdd is like Mul, but adds the result to c.
func MulAdd(c Matrix, a Left, b Right, bias []float32) {
	multiply(c, a, b, bias, true)
}
