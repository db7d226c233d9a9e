package planner

import (
	"slices"

	"github.com/hclconsole/hclconsole/internal/addr"
	"github.com/hclconsole/hclconsole/internal/eval"
	"github.com/hclconsole/hclconsole/internal/graph"
	"github.com/hclconsole/hclconsole/loader"
)

// getBlockAddress returns the address of the resource or module call of s within its module instance.
func getBlockAddress(s *eval.Scope) addr.Instance {
	if s.Owner().Kind == addr.ModuleRef {
		return addr.Instance{Module: s.Module().Addr().Child(s.Owner().Name, addr.Key{})}
	}
	return addr.Instance{Module: s.Module().Addr(), Resource: s.Owner().Resource}
}

// removeKeys returns address without its module and resource instance keys.
func removeKeys(address addr.Instance) addr.Instance {
	var module addr.Module
	for _, step := range address.Module {
		module = module.Child(step.Name, addr.Key{})
	}
	return addr.Instance{Module: module, Resource: address.Resource}
}

// resolveBlockAddress returns the absolute address, without instance keys, of relative, which is an address in tree.
func resolveBlockAddress(tree *loader.Tree, relative addr.Instance) addr.Instance {
	return removeKeys(addr.Instance{Module: slices.Concat(graph.ModuleAddress(tree), relative.Module), Resource: relative.Resource})
}

// listContainers returns the addresses of the module calls, module instances and resource block that contain address, outermost first.
func listContainers(address addr.Instance) []string {
	var addresses []string
	for n, step := range address.Module {
		addresses = append(addresses, address.Module[:n].Child(step.Name, addr.Key{}).String(), address.Module[:n+1].String())
	}
	if !address.IsModule() {
		addresses = append(addresses, address.Module.Qualify(address.Resource.String()))
	}
	return slices.Compact(addresses)
}

// listEnclosingAddresses returns the result of listContainers, followed by address itself.
func listEnclosingAddresses(address addr.Instance) []string {
	return slices.Compact(append(listContainers(address), address.String()))
}
