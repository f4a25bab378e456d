package selector

import (
	"fmt"
	"time"

	"github.com/antchfx/xpath"
)

// budget ends an expression that runs past its deadline. The library cannot be cancelled, so it does so by a panic.
type budget struct {
	deadline time.Time
	steps    int
}

func newBudget() *budget { return &budget{deadline: time.Now().Add(timeLimit)} }

func (b *budget) spend(steps int) {
	const stepsPerLook = 1024
	b.steps += steps
	if b.steps < stepsPerLook {
		return
	}
	b.steps = 0
	if time.Now().After(b.deadline) {
		panic(errTooSlow)
	}
}

// navigator spends a budget as it moves.
type navigator struct {
	xpath.NodeNavigator
	budget *budget
}

func (n navigator) Copy() xpath.NodeNavigator {
	n.budget.spend(1)
	return navigator{n.NodeNavigator.Copy(), n.budget}
}

func (n navigator) MoveTo(other xpath.NodeNavigator) bool {
	return n.NodeNavigator.MoveTo(other.(navigator).NodeNavigator)
}

func (n navigator) NodeType() xpath.NodeType {
	n.budget.spend(1)
	return n.NodeNavigator.NodeType()
}

func (n navigator) MoveToNext() bool {
	n.budget.spend(1)
	return n.NodeNavigator.MoveToNext()
}

func (n navigator) Value() string {
	value := n.NodeNavigator.Value()
	n.budget.spend(1 + len(value))
	return value
}

// xpathResult is a node, or a value such as an attribute's or a count.
type xpathResult struct {
	node  xpath.NodeNavigator // nil for a value
	value string
}

func evaluate(expression string, root xpath.NodeNavigator, b *budget) (results []xpathResult, err error) {
	defer func() {
		if p := recover(); p != nil {
			err = fmt.Errorf("the XPath %s failed: %v", expression, p)
		}
	}()
	result := xpath.MustCompile(expression).Evaluate(navigator{root, b})
	nodes, isNodeSet := result.(*xpath.NodeIterator)
	if !isNodeSet {
		if result == "" {
			return nil, nil
		}
		return []xpathResult{{value: fmt.Sprint(result)}}, nil
	}
	for nodes.MoveNext() {
		node := nodes.Current().Copy().(navigator).NodeNavigator
		if node.NodeType() == xpath.AttributeNode {
			results = append(results, xpathResult{value: node.LocalName() + ": " + node.Value()})
		} else {
			results = append(results, xpathResult{node: node})
		}
	}
	return results, nil
}
