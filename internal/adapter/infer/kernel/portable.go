package kernel

import "math"

// portable runs anywhere, and is what the assembly is tested against.
var portable = &implementation{
	name:      "portable",
	tileRows:  2,
	tileCols:  Lanes,
	multiply:  multiplyPortable,
	gelu:      geluPortable,
	softmax:   softmaxPortable,
	layerNorm: layerNormPortable,
}

func multiplyPortable(t *tile) {
	for col := 0; col < t.cols; col += 4 {
		sums := sumBlock(t, col)
		for row := range t.rows {
			out := t.c[row*t.cStride+col:][:4]
			for i, sum := range sums[row] {
				if t.add {
					sum += out[i]
				}
				out[i] = sum
			}
		}
	}
}

// sumBlock computes two rows by four columns of a tile. The sums are separate
// variables, because the compiler does not keep an array in registers.
func sumBlock(t *tile, col int) [2][4]float32 {
	upper, lower, b := t.a, t.a[t.aRows[1]:], t.b
	aStride, bStride := t.aStride, t.bStride
	u0, u1, u2, u3 := t.bias[0], t.bias[0], t.bias[0], t.bias[0]
	l0, l1, l2, l3 := t.bias[1], t.bias[1], t.bias[1], t.bias[1]
	end := t.depth * aStride
	for i, j := 0, col; i < end; i, j = i+aStride, j+bStride {
		u, l := upper[i], lower[i]
		values := b[j : j+4 : j+4]
		u0 += u * values[0]
		l0 += l * values[0]
		u1 += u * values[1]
		l1 += l * values[1]
		u2 += u * values[2]
		l2 += l * values[2]
		u3 += u * values[3]
		l3 += l * values[3]
	}
	return [2][4]float32{{u0, u1, u2, u3}, {l0, l1, l2, l3}}
}

func geluPortable(values []float32) {
	for i, value := range values {
		x := float64(value)
		values[i] = float32(x / 2 * (1 + math.Erf(x/math.Sqrt2)))
	}
}

func softmaxPortable(data []float32, rows, stride int, scale float32) {
	end := rows * stride
	for col := range Lanes {
		greatest := data[col]
		for i := col; i < end; i += stride {
			greatest = max(greatest, data[i])
		}
		var sum float32
		for i := col; i < end; i += stride {
			exponent := max((data[i]-greatest)*scale, minExponent*math.Ln2)
			data[i] = float32(math.Exp(float64(exponent)))
			sum += data[i]
		}
		for i := col; i < end; i += stride {
			data[i] /= sum
		}
	}
}

func layerNormPortable(data []float32, stride int, gain, bias []float32, epsilon float32) {
	rows := len(gain)
	for col := range Lanes {
		var sum, squares float32
		for row := range rows {
			sum += data[row*stride+col]
		}
		mean := sum / float32(rows)
		for row := range rows {
			deviation := data[row*stride+col] - mean
			squares += deviation * deviation
		}
		scale := 1 / float32(math.Sqrt(float64(squares/float32(rows)+epsilon)))
		for row := range rows {
			i := row*stride + col
			data[i] = (data[i]-mean)*scale*gain[row] + bias[row]
		}
	}
}
