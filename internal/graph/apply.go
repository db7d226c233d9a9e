package graph

import (
	"slices"
	"strings"

	"github.com/hclconsole/hclconsole/internal/addr"
)

// Operation is one step of an apply: the creation or update of an instance, or the destruction of an object.
type Operation struct {
	Addr addr.Instance
	// Provider names the provider configuration.
	Provider string
	Destroys bool
	// Deferred is true for a destruction that waits for the related creations, as under create_before_destroy.
	Deferred bool
	// ConfigDependencies lists the resource blocks on which the instance depends, transitively, in the configuration, in the form of
	// BlockAddress.
	ConfigDependencies []string
	// StateDependencies lists the dependencies that the state records, in the same form.
	StateDependencies []string
}

// BlockAddress returns the address of the block of an instance, which is its address without instance keys.
func BlockAddress(at addr.Instance) string { return formatCallPath(at.Module) + at.Resource.String() }

// Dependencies returns the managed resource blocks on which n depends, transitively, in the form of BlockAddress.
func (g *Graph) Dependencies(n Node) []string {
	var blocks []string
	for _, node := range g.Ancestors([]Edge{{To: n}}) {
		if node != n && node.Kind == addr.ResourceRef && node.Resource.Mode == addr.Managed {
			blocks = append(blocks, node.String())
		}
	}
	return blocks
}

func formatCallPath(module addr.Module) string {
	var path strings.Builder
	for _, step := range module {
		path.WriteString("module." + step.Name + ".")
	}
	return path.String()
}

// ApplyCycle returns the indexes of operations that form a cycle, each waiting for the next and the last for the first, or nil.
//
// Objects are destroyed in the reverse order of the dependencies in the state, and before their dependencies and dependents are
// created; create_before_destroy reverses the latter. So a cycle arises when a dependency has changed direction since the last
// apply, or when only one of two linked objects is created first. The cbd- cases in testdata/conformance show each.
func ApplyCycle(operations []Operation) []int {
	// Terraform breaks a cross-provider cycle that exists before any edge is reversed, at an edge that cannot be predicted.
	plain := orderOperations(operations, false)
	if slices.ContainsFunc(plain, func(n int) bool { return operations[n].Provider != operations[plain[0]].Provider }) {
		return nil
	}
	return orderOperations(operations, true)
}

// blockJunction is a junction for the operations of one block, in one module instance or in all.
type blockJunction struct {
	role          role
	block, within string
}

type role uint8

const (
	toCreations role = iota
	toEarlyDestructions
	fromDeferredDestructions
	fromDestructions
	fromCreations
)

func orderOperations(operations []Operation, defers bool) []int {
	d := newDigraph[blockJunction](len(operations))
	creations := map[string]int{}
	for n, o := range operations {
		if !o.Destroys {
			creations[o.Addr.String()] = n
		}
	}
	for n, o := range operations {
		o.Deferred = o.Deferred && defers
		o.connectOwnBlock(d, n)
		o.connectDependencies(d, n)
		if own, replaces := creations[o.Addr.String()]; replaces && o.Deferred {
			d.connect(n, own)
		} else if replaces && o.Destroys {
			d.connect(own, n)
		}
	}
	return d.findCycle()
}

// connectOwnBlock connects operation n to the junctions of its own block.
func (o Operation) connectOwnBlock(d *digraph[blockJunction], n int) {
	block := BlockAddress(o.Addr)
	for _, within := range []string{o.Addr.Module.String(), "*"} {
		at := func(r role) int { return d.junction(blockJunction{r, block, within}) }
		switch {
		case !o.Destroys:
			d.connect(at(toCreations), n)
			d.connect(n, at(fromCreations))
		case o.Deferred:
			d.connect(n, at(fromDeferredDestructions))
			d.connect(n, at(fromDestructions))
		default:
			d.connect(at(toEarlyDestructions), n)
			d.connect(n, at(fromDestructions))
		}
	}
}

// connectDependencies connects operation n to the junctions of the blocks that it depends on.
func (o Operation) connectDependencies(d *digraph[blockJunction], n int) {
	path, instance := formatCallPath(o.Addr.Module), o.Addr.Module.String()
	at := func(r role, block string) int {
		// Two instances of one module are independent.
		if rest, inside := strings.CutPrefix(block, path); inside && !strings.HasPrefix(rest, "module.") {
			return d.junction(blockJunction{r, block, instance})
		}
		return d.junction(blockJunction{r, block, "*"})
	}
	if !o.Destroys {
		for _, block := range o.ConfigDependencies {
			d.connect(n, at(toCreations, block))
		}
	}
	for _, block := range o.StateDependencies {
		switch {
		case !o.Destroys:
			d.connect(n, at(toEarlyDestructions, block))
			d.connect(at(fromDeferredDestructions, block), n)
		case o.Deferred:
			d.connect(at(fromDestructions, block), n)
			d.connect(n, at(toCreations, block))
		default:
			d.connect(at(fromDestructions, block), n)
			d.connect(at(fromCreations, block), n)
		}
	}
}
