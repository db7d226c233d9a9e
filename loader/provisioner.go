package loader

import (
	"cmp"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"

	"github.com/hclconsole/hclconsole/internal/addr"
	"github.com/hclconsole/hclconsole/internal/diag/code"
)

// decodeProvisioners returns the bodies of the connection and provisioner blocks in c, and the provisioners that they form.
func (d *decoder) decodeProvisioners(c content) (bodies []*Body, provisioners []*Provisioner) {
	// No value depends on a provisioner.
	defer func(before *hcl.Diagnostic) { d.failure = before }(d.failure)
	shared := d.decodeConnection(c)
	bodies = listBodies(shared)
	unchecked := listBodies(shared)
	for _, block := range c.blocks {
		if block.Type != "provisioner" {
			continue
		}
		if name := block.Labels[0]; !d.AllowsRemovedSyntax && slices.Contains([]string{"chef", "habitat", "puppet", "salt-masterless"}, name) {
			d.reject(headerOf(block), code.ProvisionerRemoved.With(name), "Terraform has not had it since 0.15.")
		}
		inner := d.decodeContent(block, &provisionerGrammar)
		connection, body := d.decodeConnection(inner), d.decodeBody(inner)
		own := append(listBodies(connection), body)
		d.decodeKeyword(inner, "on_failure", "continue", "fail")
		if d.decodeKeyword(inner, "when", "create", "destroy") == "destroy" && !d.AllowsRemovedSyntax {
			for _, body := range slices.Concat(own, unchecked) {
				d.checkDestroyTime(body)
			}
			unchecked = nil
		}
		bodies = append(bodies, own...)
		provisioners = append(provisioners, &Provisioner{
			Type: block.Labels[0], Body: body, Connection: mergeConnections(shared, connection), Header: headerOf(block),
		})
	}
	return bodies, provisioners
}

func (d *decoder) decodeConnection(c content) *Block {
	block := d.findSingleBlock(c, "connection", code.DuplicateConnectionBlock)
	if block == nil {
		return nil
	}
	return &Block{Type: block.Type, Body: d.decodeBody(d.decodeContent(block, &connectionGrammar)), Header: headerOf(block)}
}

func listBodies(connection *Block) []*Body {
	if connection == nil {
		return nil
	}
	return []*Body{connection.Body}
}

// mergeConnections returns upper plus the arguments that only lower sets. Either may be nil.
func mergeConnections(lower, upper *Block) *Block {
	if lower == nil || upper == nil {
		return cmp.Or(upper, lower)
	}
	inherited := slices.DeleteFunc(slices.Clone(lower.Body.Attributes), func(attr *Attribute) bool {
		return slices.ContainsFunc(upper.Body.Attributes, func(own *Attribute) bool { return own.Name == attr.Name })
	})
	return &Block{Type: upper.Type, Body: &Body{Attributes: append(inherited, upper.Body.Attributes...)}, Header: upper.Header}
}

func (d *decoder) decodeKeyword(c content, name string, choices ...string) string {
	expr := c.expr(name)
	if expr == nil {
		return ""
	}
	word := hcl.ExprAsKeyword(unquote(expr))
	if !slices.Contains(choices, word) {
		d.reject(expr.Range(), code.InvalidKeyword.With(name), "Write %s.", strings.Join(choices, " or "))
	}
	return word
}

func (d *decoder) checkDestroyTime(body *Body) {
	for _, attr := range body.Attributes {
		for _, traversal := range attr.Expr.Variables() {
			ref, err := addr.RefOf(traversal)
			allowed := slices.Contains([]addr.Kind{addr.SelfRef, addr.PathRef, addr.TerraformRef, addr.CountRef}, ref.Kind) ||
				ref.Kind == addr.EachRef && ref.Name == "key"
			if err == nil && !allowed {
				d.reject(attr.Expr.Range(), code.InvalidReferenceFromDestroyProvisioner,
					"%s may be gone at destroy time. Use self, count.index or each.key.", ref.Subject)
			}
		}
	}
}
