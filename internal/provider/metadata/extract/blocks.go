package extract

import (
	"maps"
	"slices"
	"strings"

	"github.com/zclconf/go-cty/cty"

	"github.com/hclconsole/hclconsole/internal/schema"
)

// probeBlocks probes each top-level block recursively. Small blocks go first, in case the plan budget is exhausted.
func (p *prober) probeBlocks() {
	blocks := slices.DeleteFunc(slices.Clone(p.root.children), func(f *field) bool { return !f.isProbed() || !f.isExpanded() })
	sizes := make(map[*schema.Block]int)
	slices.SortStableFunc(blocks, func(a, b *field) int { return countFields(a.body, sizes) - countFields(b.body, sizes) })
	for _, top := range blocks {
		p.probeLevel(p.base, []*field{top})
		if len(top.changes.tested) == 1 {
			added := top.changes.tested[0].change
			recordOutcomes(p.testChanges(top.changes.enclosing, []change{{top, added.to, added.from}}))
		}
	}
}

// probeLevel probes blocks of equal depth: all at once, or by bisection if the provider rejects that.
func (p *prober) probeLevel(enclosing config, blocks []*field) {
	if len(blocks) == 0 || p.isOverBudget() {
		return
	}
	open := maps.Clone(enclosing)
	for _, block := range blocks {
		open.set(block, max(1, enclosing.choiceOf(block)))
	}
	if p.planCreate(open).err != nil {
		if half := len(blocks) / 2; half > 0 {
			p.probeLevel(enclosing, blocks[:half])
			p.probeLevel(enclosing, blocks[half:])
			return
		}
		var err error
		open, err = p.fixConfig(open, blocks[0])
		if err != nil {
			return
		}
	}
	isDropped := func(block *field) bool { return !p.plansBlock(open, block) }
	dropped := slices.DeleteFunc(slices.Clone(blocks), func(block *field) bool { return !isDropped(block) })
	if retained := slices.DeleteFunc(slices.Clone(blocks), isDropped); len(retained) > 0 {
		p.probeOpen(open, retained)
	}
	for _, block := range dropped {
		if retaining, found := p.findRetainingConfig(enclosing.with(block, max(1, enclosing.choiceOf(block))), block, nil); found {
			p.probeOpen(retaining, []*field{block})
		}
	}
}

// plansBlock reports whether the plan for c contains block.
func (p *prober) plansBlock(c config, block *field) bool {
	created := p.planCreate(c)
	if created.err != nil {
		return false
	}
	blocks, found := block.valueIn(created.planned)
	if found {
		_, found = block.firstObject(blocks)
	}
	return found
}

// findRetainingConfig searches for a configuration in which the provider does not drop block. Some providers drop an empty block,
// and some drop it unless a sibling argument names it, as the type of a listener's action does.
func (p *prober) findRetainingConfig(open config, block, without *field) (config, bool) {
	const maxTrials = 6
	var trials []config
	for _, sibling := range block.parent.children {
		for i, sample := range sibling.samples.values {
			if sibling.ty == cty.String && strings.EqualFold(strings.ReplaceAll(sample.AsString(), "-", "_"), block.name) {
				trials = append(trials, open.with(sibling, choice(i+1)))
			}
		}
	}
	for _, f := range block.children {
		if f != without && f.isProbed() && open.choiceOf(f) == unset && (!f.isNested() || f.isExpanded()) {
			trials = append(trials, open.with(f, 1))
		}
	}
	for _, trial := range trials[:min(len(trials), maxTrials)] {
		if p.plansBlock(trial, block) {
			return trial, true
		}
	}
	return nil, false
}

// probeOpen changes the count and the arguments of blocks, which open contains, and then probes their nested blocks.
func (p *prober) probeOpen(open config, blocks []*field) {
	top := blocks[0].topLevel()
	p.observe(open, top)
	var counts, arguments []change
	var inner []*field
	for _, block := range blocks {
		block.opened, block.changes.enclosing = true, open
		if block.minimum == unset {
			counts = append(counts, change{block, unset, 1})
		} else if !block.holdsOne() {
			counts = append(counts, change{block, block.minimum, block.minimum + 1})
		}
		for _, f := range block.children {
			if from := max(1, open.choiceOf(f)); f.isProbed() && !f.isNested() {
				arguments = append(arguments, change{f, from, 1 + from%2})
			} else if f.isProbed() && f.isExpanded() {
				inner = append(inner, f)
			}
		}
	}
	p.observeOtherValues(open, top, arguments)
	p.observeNeeded(open, blocks)
	recordOutcomes(p.testChanges(open, counts))
	p.probeFilled(open, counts)
	recordOutcomes(p.testChanges(open, arguments))
	p.probeLevel(open, inner)
}

// probeFilled retries with one argument set in each block whose addition the provider ignored while it was empty.
func (p *prober) probeFilled(open config, counts []change) {
	for _, c := range counts {
		i := slices.IndexFunc(c.field.children, func(f *field) bool { return f.isProbed() && !f.isNested() && open.choiceOf(f) == unset })
		if len(c.field.changes.tested) == 0 && i >= 0 {
			c.field.changes.enclosing = open.with(c.field.children[i], 1)
			recordOutcomes(p.testChanges(c.field.changes.enclosing, []change{c}))
		}
	}
}

// observeOtherValues distinguishes a default from a value that is derived from the required arguments of its block.
func (p *prober) observeOtherValues(open config, top *field, arguments []change) {
	varied := maps.Clone(open)
	suspect := false
	for _, c := range arguments {
		if open.choiceOf(c.field) > unset {
			varied.set(c.field, c.to)
			suspect = suspect || slices.ContainsFunc(c.field.parent.children, (*field).isComputedAtPlan)
		}
	}
	if suspect {
		p.observe(varied, top)
	}
}

// isComputedAtPlan reports whether a computed field was planned as a known value.
func (f *field) isComputedAtPlan() bool {
	return f.isComputed() && f.unset.planned != cty.NilVal && hasContent(f.unset.planned)
}

// observeNeeded omits each optional argument that had to be set, and sets another instead.
func (p *prober) observeNeeded(open config, blocks []*field) {
	for _, block := range blocks {
		for _, f := range block.children {
			if f.minimum != unset || open.choiceOf(f) == unset || f.unset.planned != cty.NilVal {
				continue
			}
			if other, found := p.findRetainingConfig(open.with(f, unset), block, f); found {
				p.observe(other, nil)
			}
		}
	}
}
