package plan

import (
	"iter"
	"slices"

	"github.com/hclconsole/hclconsole/internal/addr"
	"github.com/hclconsole/hclconsole/internal/state"
	"github.com/hclconsole/hclconsole/loader"
)

// Object is an object in the state.
type Object struct {
	*state.Instance
	// From is its address in the state, and Addr the one that the moved blocks give it.
	From, Addr addr.Instance
	Provider   addr.Provider
	// Move is the last moved block that applied to the object, or nil.
	Move *loader.Move
}

// Prior is the state with the moved blocks applied. It holds only the
// differences, so that a large state without moves costs nothing.
type Prior struct {
	state *state.State
	moves *moves
	// movedIn holds the moved objects by the address of their new resource, and movedOut by their stored instance.
	movedIn  map[string]map[addr.Key]*Object
	movedOut map[*state.Instance]*Object
	// explicit holds the resources that a moved block of their own has touched.
	explicit map[string]bool
}

// NewPrior applies the moved blocks of a configuration, followed by the proposed moves, to stored, which may be nil.
func NewPrior(stored *state.State, root *loader.Tree, proposed []Pair) *Prior {
	p := &Prior{
		state: stored, moves: newMoves(root, proposed),
		movedIn: map[string]map[addr.Key]*Object{}, movedOut: map[*state.Instance]*Object{}, explicit: map[string]bool{},
	}
	for _, r := range stored.Resources() {
		if !p.moves.existAlong(r.Module) {
			continue
		}
		for _, key := range r.Keys() {
			p.move(lookupObject(r, key))
		}
	}
	return p
}

func lookupObject(r *state.Resource, key addr.Key) *Object {
	stored := r.Instance(key)
	if stored == nil {
		return nil
	}
	at := addr.Instance{Module: r.Module, Resource: r.Addr, Key: key}
	return &Object{Instance: stored, From: at, Addr: at, Provider: r.Provider}
}

func (p *Prior) move(object *Object) {
	to, used := p.moves.follow(object.From)
	// Terraform leaves an object where it is if its destination is taken.
	if sameInstance(to, object.From) || p.isTaken(to) {
		return
	}
	object.Addr, object.Move = to, used[len(used)-1]
	resource := to.Module.Qualify(to.Resource.String())
	if p.movedIn[resource] == nil {
		p.movedIn[resource] = map[addr.Key]*Object{}
	}
	p.movedIn[resource][to.Key], p.movedOut[object.Instance] = object, object
	if slices.ContainsFunc(used, func(move *loader.Move) bool { return !move.From.IsModule() }) {
		p.explicit[resource] = true
	}
}

func sameInstance(a, b addr.Instance) bool {
	return a.Key == b.Key && a.Resource == b.Resource && slices.Equal(a.Module, b.Module)
}

func (p *Prior) isTaken(at addr.Instance) bool {
	if p.state.Resource(at.Module, at.Resource).Instance(at.Key) == nil {
		return false
	}
	onward, _ := p.moves.follow(at)
	return sameInstance(onward, at)
}

// At returns the object at an address after all moves, or nil.
func (p *Prior) At(at addr.Instance) *Object {
	if len(p.movedIn) > 0 {
		if object := p.movedIn[at.Module.Qualify(at.Resource.String())][at.Key]; object != nil {
			return object
		}
	}
	return p.lookupUnmoved(at)
}

func (p *Prior) lookupUnmoved(at addr.Instance) *Object {
	object := lookupObject(p.state.Resource(at.Module, at.Resource), at.Key)
	if object == nil || p.movedOut[object.Instance] != nil {
		return nil
	}
	return object
}

// For returns the object that an instance of the configuration starts from, or nil. Adding or removing count
// moves between no key and [0], unless the object has moved already, if only with its module.
func (p *Prior) For(at addr.Instance) *Object {
	if object := p.At(at); object != nil {
		return object
	}
	other, ok := FindImpliedMove(at)
	if !ok || p.explicit[at.Module.Qualify(at.Resource.String())] {
		return nil
	}
	object := p.lookupUnmoved(other)
	if object != nil {
		object.Addr = at
	}
	return object
}

// FindImpliedMove returns the address that an object takes when count is added to its resource or removed.
func FindImpliedMove(at addr.Instance) (addr.Instance, bool) {
	switch at.Key {
	case addr.Key{}:
		at.Key = addr.IntKey(0)
	case addr.IntKey(0):
		at.Key = addr.Key{}
	default:
		return at, false
	}
	return at, true
}

// Previous returns the object's address in the state, or nil if it does not move.
func (o *Object) Previous() *addr.Instance {
	if o == nil || sameInstance(o.From, o.Addr) {
		return nil
	}
	return &o.From
}

// Keys returns the sorted instance keys of a resource after all moves.
func (p *Prior) Keys(module addr.Module, resource addr.Resource) []addr.Key {
	r := p.state.Resource(module, resource)
	keys := slices.DeleteFunc(r.Keys(), func(key addr.Key) bool { return p.movedOut[r.Instance(key)] != nil })
	for key := range p.movedIn[module.Qualify(resource.String())] {
		keys = append(keys, key)
	}
	slices.SortFunc(keys, addr.Key.Compare)
	return keys
}

// Managed yields the objects of managed resources, in the order of the state.
func (p *Prior) Managed() iter.Seq[*Object] {
	return func(yield func(*Object) bool) {
		for _, r := range p.state.Resources() {
			if r.Addr.Mode != addr.Managed {
				continue
			}
			for _, key := range r.Keys() {
				object := p.movedOut[r.Instance(key)]
				if object == nil {
					object = lookupObject(r, key)
				}
				if !yield(object) {
					return
				}
			}
		}
	}
}

// Destination returns the address that the moved blocks would give an object.
func (p *Prior) Destination(from addr.Instance) addr.Instance {
	to, _ := p.moves.follow(from)
	return to
}
