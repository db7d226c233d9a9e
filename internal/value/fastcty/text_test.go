package fastcty

import (
	"math"
	"math/rand/v2"
	"testing"

	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/convert"
)

func TestNumberTextIsTheLibrarys(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	numbers := []cty.Value{cty.Zero, cty.Zero.Negate(), cty.PositiveInfinity, cty.MustParseNumberVal("1e30")}
	for range 2000 {
		whole := random.Int64() >> random.IntN(64) * int64(1-2*random.IntN(2))
		numbers = append(numbers, cty.NumberIntVal(whole), cty.NumberFloatVal(float64(whole)), cty.NumberFloatVal(math.Ldexp(float64(whole), -3)))
	}
	for _, number := range numbers {
		if expected, err := convert.Convert(number, cty.String); err != nil || NumberText(number) != expected.AsString() {
			t.Fatalf("got %s, expected %#v (%v)", NumberText(number), expected, err)
		}
	}
}
