package kernel

import "fmt"

// minExponent is the least power of two that softmax gives a value, beside the greatest.
// Much smaller ones lead to subnormal numbers, which many processors are slow at.
const minExponent = -80

// GELU replaces each value x with x·Φ(x), where Φ is the normal distribution function.
func GELU(m Matrix) {
	m.check()
	width := padded(m.Cols)
	for row := range m.Rows {
		active.gelu(m.Data[row*m.Stride:][:width])
	}
}

// Softmax replaces each column x with softmax(scale·x). The scale must be positive.
func Softmax(m Matrix, scale float32) {
	m.check()
	for col := 0; col < m.Cols; col += Lanes {
		active.softmax(m.Data[col:], m.Rows, m.Stride, scale)
	}
}

// LayerNorm gives each column a mean of 0 and a variance of 1, and then applies each row's
// gain and bias. Epsilon is added to the variance.
func LayerNorm(m Matrix, gain, bias []float32, epsilon float32) {
	m.check()
	if len(gain) != m.Rows || len(bias) != m.Rows {
		panic(fmt.Sprintf("kernel: %d gains and %d biases for %d rows", len(gain), len(bias), m.Rows))
	}
	for col := 0; col < m.Cols; col += Lanes {
		active.layerNorm(m.Data[col:], m.Stride, gain, bias, epsilon)
	}
}
