package funcs

import (
	"errors"
	"fmt"
	"math/big"
	"net"
	"slices"

	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/function"
	"github.com/zclconf/go-cty/cty/function/stdlib"

	"github.com/hclconsole/hclconsole/internal/lang/release"
	"github.com/hclconsole/hclconsole/internal/value/ctymem"
	"github.com/hclconsole/hclconsole/internal/value/fastcty"
)

// This file restores the results of releases that were built with older versions of go-cty and go-cidr.

func containsFunction(t *Table) function.Function {
	if t.has(release.ContainsTakesNull) {
		return stdlib.ContainsFunc
	}
	return wrapFunction(stdlib.ContainsFunc, func(args []cty.Value) (cty.Value, error) {
		// Arguments are checked in order, and a collection of unknown type ends the checks.
		if args[1].IsNull() && args[0].Type() != cty.DynamicPseudoType && !args[0].IsNull() {
			return cty.NilVal, function.NewArgErrorf(1, "argument must not be null")
		}
		return fastcty.Call(stdlib.ContainsFunc, args, t.memo)
	})
}

func mergeFunction(t *Table) function.Function {
	return wrapFunction(stdlib.MergeFunc, func(args []cty.Value) (cty.Value, error) {
		if !t.has(release.MergeTakesNullObject) && areNullsOfOneObjectType(args) {
			return cty.NilVal, errors.New("every argument is a null object; add {} as a further argument")
		}
		if merged, ok := ctymem.MergeObjects(args); ok {
			return merged, nil
		}
		return fastcty.Call(stdlib.MergeFunc, args, nil)
	})
}

// areNullsOfOneObjectType reports whether all args are null and have the same object type, with at least one attribute.
func areNullsOfOneObjectType(args []cty.Value) bool {
	if len(args) == 0 || !args[0].Type().IsObjectType() || len(args[0].Type().AttributeTypes()) == 0 {
		return false
	}
	return !slices.ContainsFunc(args, func(arg cty.Value) bool { return !arg.IsNull() || !arg.Type().Equals(args[0].Type()) })
}

func signumFunction(t *Table) function.Function {
	if t.has(release.SignumTakesAnyNumber) {
		return stdlib.SignumFunc
	}
	return withCheck(stdlib.SignumFunc, func(args []cty.Value) error {
		if _, err := readInt(args, 0); err != nil {
			return errors.New("the number must be a whole number that fits in 64 bits")
		}
		return nil
	})
}

// computeNegativeSubnet returns the result of cidrsubnet for a negative number in a release that does not reject one:
// the address is the magnitude of the bitwise or of the network's address and the shifted number.
func computeNegativeSubnet(network *net.IPNet, newBits int, number *big.Int) (*net.IPNet, error) {
	length, addressBits := network.Mask.Size()
	if newBits < 0 || length+newBits > addressBits || number.BitLen() > newBits {
		return nil, fmt.Errorf("the prefix has no subnet %s of %d more bits", number, newBits)
	}
	address := new(big.Int).Lsh(number, uint(addressBits-length-newBits))
	address.Or(address, new(big.Int).SetBytes(network.IP))
	return &net.IPNet{IP: address.FillBytes(make([]byte, len(network.IP))), Mask: net.CIDRMask(length+newBits, addressBits)}, nil
}
